#pragma once

#include "tools/capture/folder.hpp"
#include "tools/capture/values.hpp"

namespace gsplay::capture {

/// Gives uniforms by name. A block that would fill pages goes into a file.
class UniformWriter {
public:
    UniformWriter(const RecordedFrame& frame, Folder& folder);

    /// Adds `uniforms` and `blocks`.
    void write(const RecordedDraw& draw, Value& entry);

private:
    const RecordedFrame& frame_;
    Folder& folder_;
    std::vector<std::size_t> draws_by_program_;
    std::map<Index, std::string> block_files_;
};

/// An entry of a scene's `draw` list, and the draw that it stands for, if it is one.
struct WrittenStep {
    Value entry{};
    const RecordedDraw* draw = nullptr;
};

/// Takes the value that most draws give a name under `key`, which is "uniforms" or "textures", out of them,
/// and returns those for the top level. A name stays where it would reach a program that has another type for
/// it.
Value take_shared(const RecordedFrame& frame, std::string_view key, std::vector<WrittenStep>& steps);

}  // namespace gsplay::capture
