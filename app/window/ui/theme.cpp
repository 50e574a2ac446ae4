#include "app/window/ui/theme.hpp"

#include <array>
#include <cmath>
#include <filesystem>
#include <utility>

#include "app/options/scenes.hpp"

namespace gsplay::window::ui {
namespace {

/// Global, as ImGui's own context is.
struct {
    float scale = 1;
    std::array<ImFont*, 6> fonts{};
} applied_theme;

ImFont* load_font(const char* name, float size, float lowered = 0) {
    const std::filesystem::path file = data_folder() / name;
    // Latin, Greek, Cyrillic, punctuation and arrows.
    static constexpr std::array<ImWchar, 11> glyphs{0x20,   0x17f,  0x391,  0x3c9,  0x400, 0x45f,
                                                    0x2013, 0x203a, 0x2190, 0x2193, 0};
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.SizePixels = px(size);
    config.GlyphOffset.y = px(lowered);
    config.OversampleH = applied_theme.scale < 2 ? 2 : 1;
    config.PixelSnapH = config.OversampleH == 1;
    config.RasterizerMultiply = 1.15F;
    std::error_code missing;
    return std::filesystem::is_regular_file(file, missing)
               ? atlas.AddFontFromFileTTF(file.string().c_str(), config.SizePixels, &config, glyphs.data())
               : atlas.AddFontDefault(&config);
}

void set_colors(ImGuiStyle& style) {
    const std::initializer_list<std::pair<ImGuiCol, ImU32>> colors{
        {ImGuiCol_Text, color::text},
        {ImGuiCol_TextDisabled, color::dim},
        {ImGuiCol_WindowBg, color::panel},
        {ImGuiCol_PopupBg, rgb(0x1b1f2b)},
        {ImGuiCol_Border, color::pressed},
        {ImGuiCol_Separator, color::rule},
        {ImGuiCol_FrameBg, color::raised},
        {ImGuiCol_FrameBgHovered, color::hovered},
        {ImGuiCol_FrameBgActive, color::hovered},
        {ImGuiCol_Button, color::raised},
        {ImGuiCol_ButtonHovered, color::hovered},
        {ImGuiCol_ButtonActive, color::pressed},
        {ImGuiCol_Header, color::raised},
        {ImGuiCol_HeaderHovered, color::hovered},
        {ImGuiCol_HeaderActive, color::pressed},
        {ImGuiCol_CheckMark, color::accent},

        {ImGuiCol_TextSelectedBg, faded(color::accent, 90)},
        {ImGuiCol_ScrollbarBg, 0},
        {ImGuiCol_ScrollbarGrab, color::hovered},
        {ImGuiCol_ScrollbarGrabHovered, color::pressed},
        {ImGuiCol_ScrollbarGrabActive, color::dim},
    };
    for (const auto& [role, value] : colors) style.Colors[role] = ImGui::ColorConvertU32ToFloat4(value);
}

}  // namespace

void apply_theme(float scale) {
    applied_theme.scale = scale;
    ImGui::GetIO().Fonts->Clear();
    applied_theme.fonts = {load_font(GSPLAY_TEXT_FONT, 16), load_font(GSPLAY_TEXT_FONT, 14),
                           load_font(GSPLAY_BOLD_FONT, 16), load_font(GSPLAY_BOLD_FONT, 22),
                           load_font(GSPLAY_CODE_FONT, 14), load_font(GSPLAY_CODE_FONT, 15, 2)};
    // A text field's lines are as far apart as its font says that it is large.
    ImGui::GetIO().Fonts->Build();
    font(Font::source)->FontSize = source_line_height();

    ImGuiStyle& style = ImGui::GetStyle();
    style = ImGuiStyle();
    style.WindowPadding = {12, 10};
    style.WindowMinSize = {1, 1};
    style.FramePadding = {10, 6};
    style.ItemSpacing = {8, 8};
    style.ItemInnerSpacing = {6, 6};
    style.IndentSpacing = 12;
    style.ScrollbarSize = 11;
    style.GrabMinSize = 10;
    style.WindowBorderSize = 0;
    style.FrameRounding = style.PopupRounding = style.ChildRounding = 6;
    style.GrabRounding = 4;
    style.ScaleAllSizes(scale);
    set_colors(style);
}

ImFont* font(Font role) {
    return applied_theme.fonts.at(static_cast<std::size_t>(role));
}

float source_line_height() {
    return px(20);
}

float px(float length) {
    return std::round(length * applied_theme.scale);
}

}  // namespace gsplay::window::ui
