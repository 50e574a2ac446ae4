// What scene.cpp gives to the rest of the program.
#pragma once

#include "renderer.hpp"

namespace scene {

struct Output {
    const char* title = nullptr;
    VkExtent2D size{};  ///< Of the window when it opens.
    const Image* picture = nullptr;
    bool bottom_row_first = false;  ///< It is drawn in OpenGL's row order, and turned over to be shown.
};

/// All that changes from frame to frame.
struct Moment {
    double time = 0;       ///< In seconds.
    double time_step = 0;  ///< Since the last frame.
    double frame = 0;      ///< Counted from 0.
    double width = 0;      ///< Of the picture.
    double height = 0;
    double mouse_x = 0;  ///< In the picture's pixels, from the bottom left.
    double mouse_y = 0;
};

extern const Output output;
Needs needs();
void draw(Renderer& renderer, const Moment& now);

}  // namespace scene
