#pragma once

#include "tools/compare/readback.hpp"

/// A golden file is a PNG picture of the screen. The frame's other images and its captured vertices are in
/// private chunks, which viewers pass over.
namespace gsplay {

/// `images` are those of `compared_images`.
std::string encode_golden(const Plan& plan, const ComparedImages& images, const FrameOutput& frame);

struct Golden {
    FrameOutput frame{};   ///< In the layout of the drawn one, which fills in what the file lacks.
    std::string misfit{};  ///< Why the file cannot be of this scene, if so.
    /// It is a plain picture, and the scene puts out more than that.
    bool screen_only = false;
};

/// Reads what a frame like `drawn` should be. Throws `Refusal` for a damaged file.
Golden read_golden(const std::filesystem::path& file, const Plan& plan, const ComparedImages& images,
                   const FrameOutput& drawn);

}  // namespace gsplay
