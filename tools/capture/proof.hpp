#pragma once

#include "common/image/difference.hpp"
#include "common/scene/file/value.hpp"
#include "tools/session.hpp"

namespace gsplay::capture {

/// How OpenGL's picture of a captured scene stands to what the program showed.
struct Proof {
    Difference difference{};
    std::size_t drawn = 0;  ///< Pixels of the program's that are not the clear colour.
    /// Where they differ beyond the tolerance: the draw that gives the worst pixel its colour, counted from 1
    /// in the scene. None where no draw changes that pixel.
    std::optional<std::size_t> draw{};
};

/// `plan` is the loaded one. Throws `Refusal` where the picture cannot be read.
Proof prove(Session& session, const Plan& plan, const std::filesystem::path& shown_file);

/// A `[[probe]]` that asks for the program's colour at a pixel, and so keeps a wrong scene from ever passing.
scene::Value probe_of(const std::filesystem::path& shown_file, glm::ivec2 pixel);

}  // namespace gsplay::capture
