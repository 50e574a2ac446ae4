#pragma once

#include <imgui.h>

#include <cstdint>

namespace gsplay::window::ui {

constexpr ImU32 rgb(std::uint32_t hex, std::uint32_t alpha = 255) {
    return IM_COL32(hex >> 16, (hex >> 8) & 255, hex & 255, alpha);
}

constexpr ImU32 faded(ImU32 color, std::uint32_t alpha) {
    return (color & ~IM_COL32_A_MASK) | (alpha << IM_COL32_A_SHIFT);
}

namespace color {
inline constexpr ImU32 backdrop = rgb(0x0b0d12);
inline constexpr ImU32 page = rgb(0x0f1118);
inline constexpr ImU32 lit_line = rgb(0x3a341c);
inline constexpr ImU32 panel = rgb(0x151821);
inline constexpr ImU32 raised = rgb(0x212634);
inline constexpr ImU32 hovered = rgb(0x2c3345);
inline constexpr ImU32 pressed = rgb(0x39425a);
inline constexpr ImU32 rule = rgb(0x282e3d);
inline constexpr ImU32 text = rgb(0xe8ebf3);
inline constexpr ImU32 soft = rgb(0xb4bccf);
inline constexpr ImU32 dim = rgb(0x858fa8);
inline constexpr ImU32 accent = rgb(0x9d8cff);
inline constexpr ImU32 slider = rgb(0x4b428f);
inline constexpr ImU32 gl = rgb(0x5cc4ff);
inline constexpr ImU32 vk = rgb(0xff9264);
inline constexpr ImU32 good = rgb(0x52d993);
inline constexpr ImU32 caution = rgb(0xf5c451);
inline constexpr ImU32 bad = rgb(0xff6174);
inline constexpr ImU32 wireframe = rgb(0xf4f6ff);
inline constexpr ImU32 input = rgb(0xff5fd2);
inline constexpr ImU32 picked = rgb(0xffd43b);
}  // namespace color

enum class Font { text, small, bold, title, code, source };

/// Sets ImGui's style, and loads the fonts at the size at which they will be shown.
void apply_theme(float scale);

ImFont* font(Font role);
/// `Font::source` is the code font with room between its lines.
float source_line_height();
/// Whole framebuffer pixels for a length on an ordinary screen.
float px(float length);

}  // namespace gsplay::window::ui
