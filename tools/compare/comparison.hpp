#pragma once

#include <functional>

#include "tools/compare/compared_images.hpp"
#include "tools/compare/result.hpp"
#include "tools/session.hpp"

namespace gsplay {

struct CompareOptions {
    Tolerance tolerance{};
    Alpha alpha = Alpha::ignore;     ///< Of the screen.
    std::filesystem::path golden{};  ///< A file that the frame must match as well,
    bool update = false;             ///< or that it is to replace.
    /// Names the picture of an image in one of `PictureFile`'s roles. With none, no pictures are made.
    std::function<std::filesystem::path(const ComparedImage&, const char* role)> picture_file{};
};

/// What inspection can say more about.
enum class Symptom { none, blank, lone_pixels };

/// Compares the frame that both APIs have just drawn, whose screens are given, and adds all that it finds to
/// `result`. It writes no file: pictures are part of the result. Throws `Refusal` for a damaged golden file.
Symptom compare_drawn_frame(Session& session, const Plan& plan, const ImageView& gl_screen,
                            const ImageView& vk_screen, const CompareOptions& options, SceneResult& result);

}  // namespace gsplay
