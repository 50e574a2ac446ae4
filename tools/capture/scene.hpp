#pragma once

#include "capture/frame.hpp"
#include "common/scene/copy.hpp"
#include "common/scene/file/value.hpp"

namespace gsplay::capture {

inline constexpr const char* scene_file_name = "scene.toml";
inline constexpr const char* shown_file_name = "program.png";

/// A recorded frame as a scene that people can read and edit.
struct CapturedScene {
    scene::Value root{};
    /// All but the scene file. Empty where nothing of the frame could be held.
    FolderContents files{};
    std::vector<std::string> calls{};  ///< The OpenGL call behind each of the scene's draws and steps.
    std::size_t draws = 0;
    /// An error with the id "cannot-hold" for each cause for which calls were left out.
    Diagnostics unheld{};
};

CapturedScene write_scene(const RecordedFrame& frame);

}  // namespace gsplay::capture
