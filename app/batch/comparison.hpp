#pragma once

#include "app/batch/studio.hpp"

namespace gsplay {

/// What a scene's files are called under `--out` and `--golden`.
struct PictureNames {
    std::string out{};
    std::string golden{};
};

/// Draws a scene on both APIs and gives the verdict. It writes no file: the pictures are part of the result.
SceneResult compare_scene(Studio& studio, const SceneRef& ref, const PictureNames& names);

/// `tolerance`, but for what `--max-delta` and `--max-pixels` say.
Tolerance tolerance_with_options(Tolerance tolerance, const Options& options);

}  // namespace gsplay
