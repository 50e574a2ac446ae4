#pragma once

#include "tools/capture/image_uses.hpp"
#include "tools/capture/texel_files.hpp"

namespace gsplay::capture {

/// The images that a frame writes, as the picture and the named targets of a scene.
class Targets {
public:
    Targets(const RecordedFrame& frame, TexelFiles& files);

    [[nodiscard]] const ImageUse& use_of(Index image) const { return uses_[image]; }
    [[nodiscard]] const std::string& name_of(Index image) const { return names_[image]; }
    /// False where the window has a format that the picture cannot have, and is a named target.
    [[nodiscard]] bool window_is_picture() const;
    /// Whether the step's work is done by its target's own `clear`.
    [[nodiscard]] bool stands_for(std::size_t step) const { return first_clears_.contains(step); }
    /// As an entry of a draw's `target`.
    [[nodiscard]] Value place(const Attachment& attachment) const;
    /// A second target like this one, for a draw that samples what it writes.
    const std::string& twin_of(Index image);

    /// Adds the picture's keys and `targets` to the top level.
    void write(Value& root);

private:
    [[nodiscard]] Value shape_of(const RecordedImage& image) const;
    void write_contents(Index image, Value& table);

    const RecordedFrame& frame_;
    TexelFiles& files_;
    std::vector<ImageUse> uses_;
    Names taken_;
    std::vector<std::string> names_;
    std::map<Index, std::string> twins_;
    std::set<std::size_t> first_clears_;
};

/// A clear colour for a target of this format.
Value clear_value(const std::vector<double>& color, Format format);

}  // namespace gsplay::capture
