#pragma once

#include <span>
#include <string>
#include <string_view>

#include "app/window/state/controls.hpp"
#include "app/window/ui/theme.hpp"
#include "common/plan/presenter.hpp"
#include "common/plan/renderer.hpp"

/// The parts that the panels are made of. No text is ever taken as a format.
namespace gsplay::window::ui {

inline ImVec2 im(glm::vec2 point) {
    return {point.x, point.y};
}
inline glm::vec2 vec(ImVec2 point) {
    return {point.x, point.y};
}
constexpr ImU32 color_of(Api api) {
    return api == Api::gl ? color::gl : color::vk;
}
constexpr ImU32 color_of(Severity severity) {
    return severity == Severity::error ? color::bad : color::caution;
}

/// An ImGui window in a fixed place, for as long as this lives.
class Panel {
public:
    Panel(const char* name, const Rect& area, glm::vec2 padding, ImGuiWindowFlags flags = 0);
    ~Panel();
    Panel(const Panel&) = delete;
    Panel& operator=(const Panel&) = delete;
};

/// A rounded window over the panels, as tall as its contents up to `most.y`. `pivot` says which of its points
/// stands at `place`.
class Card {
public:
    Card(const char* name, glm::vec2 place, glm::vec2 pivot, glm::vec2 most, ImU32 edge);
    ~Card();
    Card(const Card&) = delete;
    Card& operator=(const Card&) = delete;
};

// Painted anywhere, with no item for ImGui to lay out.
glm::vec2 measure(std::string_view text, Font role = Font::text);
/// `pivot` says which point of the text stands at `place`. Returns its width.
float paint(glm::vec2 place, glm::vec2 pivot, std::string_view text, ImU32 ink, Font role = Font::text);
void fill(const Rect& area, ImU32 ink, float rounding = 0);
/// Draws `part` of a picture of `size`, both in its own pixels, over `area`. However small that is, no point
/// or line drops out.
void paint_picture(PictureId id, glm::vec2 size, const Rect& part, const Rect& area, bool by_pixel = false,
                   float rounding = 0);
void frame(const Rect& area, ImU32 ink, float rounding = 0, float thickness = 1);
/// The text, or as much of its start as fits with an ellipsis.
std::string shortened(std::string text, float width, Font role = Font::text);

// Items.
Rect last_item();
void label(std::string_view text, ImU32 ink = color::text, Font role = Font::text);
/// Wrapped to the panel's width less `inset`, with more room between the lines than ImGui leaves.
void paragraph(std::string_view text, ImU32 ink = color::soft, Font role = Font::text, float inset = 0);
void heading(std::string_view text);
/// A tooltip for the last item.
void hint(std::string_view text);

enum class Icon { gallery, previous, next, play, pause, step_back, step_on, help, close, sidebar };
bool icon_button(Icon icon, std::string_view tip, bool lit = false);

struct Segment {
    std::string text;
    std::string tip{};
    bool usable = true;
};
float segments_width(std::span<const Segment> segments);
/// Buttons in one row, of which one is chosen. Returns the one that was clicked.
std::optional<std::size_t> segmented(const char* name, std::span<const Segment> segments,
                                     std::optional<std::size_t> chosen, float width);

/// A file's path from the working folder, where it lies inside that.
std::string shown_path(const std::filesystem::path& file);

}  // namespace gsplay::window::ui
