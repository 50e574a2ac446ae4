#pragma once

#include <set>

#include "capture/frame.hpp"

namespace gsplay::capture {

/// What a frame does with one image.
struct ImageUse {
    bool is_target = false;  ///< It is written, or is more than a scene's texture can be.
    /// The levels of which the frame reads something that was there before it.
    std::set<int> levels_read_first{};
    /// The steps that clear all of it before anything else, and that a target's own `clear` can stand for.
    std::vector<std::size_t> first_clears{};
    /// Something other than a clear writes it before anything reads it. Only then does a scene take a
    /// target's own `clear` for contents.
    bool is_drawn_first = false;
    std::string sampler_name{};  ///< Of the first sampler that reads it.
};

/// For each of the frame's images.
std::vector<ImageUse> image_uses(const RecordedFrame& frame);

/// Whether a box, of which a negative side mirrors, is all of a level.
bool is_all_of(const Box& box, Extent size);
/// Whether a scissor leaves nothing of a level out.
bool spares_nothing(const std::optional<Box>& scissor, Extent size);

}  // namespace gsplay::capture
