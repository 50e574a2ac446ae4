#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "common/base/diagnostic.hpp"
#include "common/image/image.hpp"

namespace gsplay {

/// The frames of a picture file. GIF and APNG store each as a patch on what the frames before it left.
class Animation {
public:
    /// What becomes of a patch after its frame, in APNG's order.
    enum class Disposal { stays, cleared, undone };

    struct Patch {
        std::function<Image()> pixels;
        double seconds = 0;
        glm::ivec2 corner{};
        bool blends = false;
        Disposal disposal = Disposal::stays;
    };

    /// There is at least one patch, and none reaches outside `size`.
    Animation(glm::ivec2 size, std::vector<Patch> patches) : size_(size), patches_(std::move(patches)) {}

    [[nodiscard]] std::size_t frames() const { return patches_.size(); }
    [[nodiscard]] double seconds(std::size_t frame) const { return patches_.at(frame).seconds; }
    /// The next frame, as RGBA. Throws `Refusal`.
    Image next();

private:
    glm::ivec2 size_;
    std::vector<Patch> patches_;
    std::size_t shown_ = 0;
    Image canvas_;
};

/// None for a file that is neither a GIF nor an animated PNG. The bytes must outlive it. Throws `Refusal`.
std::optional<Animation> decode_animation(std::string_view bytes, const Location& where);

}  // namespace gsplay
