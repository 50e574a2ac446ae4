#include "app/window/ui/widgets.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "app/window/ui/imgui_backend.hpp"
#include "common/base/system.hpp"

namespace gsplay::window::ui {
namespace {

constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                          ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoCollapse |
                                          ImGuiWindowFlags_NoSavedSettings | ImGuiWindowFlags_NoNav |
                                          ImGuiWindowFlags_NoFocusOnAppearing;

/// Icons are drawn on a grid that reaches 6 from the middle.
void paint_icon(Icon icon, glm::vec2 middle, ImU32 ink) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float unit = px(100) / 100;
    const auto at = [&](float x, float y) { return middle + glm::vec2(x, y) * unit; };
    const auto bar = [&](float x, float y, float width, float height) {
        fill({glm::round(at(x, y)), glm::round(at(x + width, y + height))}, ink, unit);
    };
    const auto arrow = [&](float base, float tip, float reach) {
        const float half_base = tip > base ? reach : -reach;
        list.AddTriangleFilled(im(at(base, -half_base)), im(at(tip, 0)), im(at(base, half_base)), ink);
    };
    const float way = icon == Icon::previous || icon == Icon::step_back ? -1 : 1;
    switch (icon) {
        case Icon::gallery:
            for (const float x : {-6.0F, 1.0F})
                for (const float y : {-6.0F, 1.0F}) bar(x, y, 5, 5);
            return;
        case Icon::previous:
        case Icon::next:
            for (const float y : {-5.0F, 5.0F})
                list.AddLine(im(at(-2.5F * way, y) - 0.5F), im(at(2.5F * way, 0) - 0.5F), ink, 1.7F * unit);
            return;
        case Icon::play: return arrow(-4, 6, 6);
        case Icon::pause: bar(-5, -6, 4, 12); return bar(1, -6, 4, 12);
        case Icon::step_back:
        case Icon::step_on: arrow(-5 * way, 3 * way, 5); return bar(4 * way - 1, -5, 2, 10);
        case Icon::close:
            for (const float y : {-4.5F, 4.5F})
                list.AddLine(im(at(-4.5F, y) - 0.5F), im(at(4.5F, -y) - 0.5F), ink, 1.7F * unit);
            return;
        case Icon::sidebar:
            frame({glm::round(at(-6, -5)), glm::round(at(6, 5))}, ink, unit, px(1));
            return bar(2, -6, 5, 12);
        case Icon::help: paint(middle, {0.5F, 0.5F}, "?", ink, Font::bold); return;
    }
}

/// A line ends before a space or after a slash.
std::size_t first_line_length(std::string_view text, float width, Font role) {
    text = text.substr(0, text.find('\n'));
    std::size_t fitting = 0;
    while (fitting < text.size()) {
        std::size_t next = std::min(text.find_first_of(" /", fitting + 1), text.size());
        if (next < text.size() && text[next] == '/') ++next;
        if (fitting > 0 && measure(text.substr(0, next), role).x > width) break;
        fitting = next;
    }
    return fitting;
}

}  // namespace

Panel::Panel(const char* name, const Rect& area, glm::vec2 padding, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(im(area.from));
    ImGui::SetNextWindowSize(im(glm::max(area.size(), 1.0F)));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, im(padding));
    ImGui::Begin(name, nullptr, fixed_window | ImGuiWindowFlags_NoBringToFrontOnFocus | flags);
    ImGui::PopStyleVar();
    ImGui::PushClipRect(im(area.from), im(area.to), false);
}

Panel::~Panel() {
    ImGui::PopClipRect();
    ImGui::End();
}

Card::Card(const char* name, glm::vec2 place, glm::vec2 pivot, glm::vec2 most, ImU32 edge) {
    most = glm::max(most, 1.0F);
    ImGui::SetNextWindowPos(im(place), ImGuiCond_Always, im(pivot));
    ImGui::SetNextWindowSizeConstraints({most.x, 0}, im(most));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(18), px(16)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(10));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, px(1));
    ImGui::PushStyleColor(ImGuiCol_Border, edge);
    ImGui::Begin(name, nullptr, fixed_window | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar(3);
}

Card::~Card() {
    ImGui::End();
}

glm::vec2 measure(std::string_view text, Font role) {
    if (text.empty()) return {0, 0};
    ImGui::PushFont(font(role));
    const ImVec2 size = ImGui::CalcTextSize(text.data(), text.data() + text.size());
    ImGui::PopFont();
    return vec(size);
}

float paint(glm::vec2 place, glm::vec2 pivot, std::string_view text, ImU32 ink, Font role) {
    if (text.empty()) return 0;
    const glm::vec2 size = measure(text, role);
    ImGui::PushFont(font(role));
    ImGui::GetWindowDrawList()->AddText(im(glm::floor(place - size * pivot)), ink, text.data(),
                                        text.data() + text.size());
    ImGui::PopFont();
    return size.x;
}

void paint_picture(PictureId id, glm::vec2 size, const Rect& part, const Rect& area, bool by_pixel,
                   float rounding) {
    // A filtered sample sees two pixels each way, so a shrunk picture is the mean of several, spread over
    // what one pixel covers.
    const glm::vec2 covered = part.size() / area.size();
    const int across = covered.x > 1.25F ? std::clamp(static_cast<int>(covered.x / 1.5F + 1), 2, 8) : 1;
    float layers = 0;
    for (int y = 0; y < across; ++y)
        for (int x = 0; x < across; ++x) {
            if (covered.x < 2 && x != y) continue;
            const glm::vec2 shift = ((glm::vec2(x, y) + 0.5F) / static_cast<float>(across) - 0.5F) * covered;
            ImGui::GetWindowDrawList()->AddImageRounded(
                texture_of(id, by_pixel ? Sampled::by_pixel : Sampled::smoothly), im(area.from), im(area.to),
                im((part.from + shift) / size), im((part.to + shift) / size),
                ImColor(1.0F, 1.0F, 1.0F, 1 / ++layers), rounding);
        }
}

void fill(const Rect& area, ImU32 ink, float rounding) {
    ImGui::GetWindowDrawList()->AddRectFilled(im(area.from), im(area.to), ink, rounding);
}

void frame(const Rect& area, ImU32 ink, float rounding, float thickness) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    // Rings of the default width, since `AddRect` takes its later arguments in no fixed order.
    for (int ring = 1; ring <= static_cast<int>(thickness); ++ring) {
        const auto out = static_cast<float>(ring);
        list.AddRect(im(area.from - out), im(area.to + out), ink, rounding > 0 ? rounding + out : 0);
    }
}

std::string shortened(std::string text, float width, Font role) {
    if (measure(text, role).x <= width) return text;
    text.resize(std::min<std::size_t>(text.size(), 400));
    while (!text.empty()) {
        const bool inside_a_character = (text.back() & 0xc0) == 0x80;
        text.pop_back();
        if (!inside_a_character && measure(text + "…", role).x <= width) return text + "…";
    }
    return text;
}

Rect last_item() {
    return {vec(ImGui::GetItemRectMin()), vec(ImGui::GetItemRectMax())};
}

void label(std::string_view text, ImU32 ink, Font role) {
    if (text.empty()) text = "";
    ImGui::PushFont(font(role));
    ImGui::PushStyleColor(ImGuiCol_Text, ink);
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void paragraph(std::string_view text, ImU32 ink, Font role, float inset) {
    const float width = ImGui::GetContentRegionAvail().x - inset;
    ImGui::BeginGroup();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(3)});
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width + 1);  // For a word that is longer than a line.
    do {
        const std::size_t length = first_line_length(text, width, role);
        label(text.substr(0, length), ink, role);
        text.remove_prefix(length);
        if (text.starts_with(' ') || text.starts_with('\n')) text.remove_prefix(1);
    } while (!text.empty());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleVar();
    ImGui::EndGroup();
}

void heading(std::string_view text) {
    ImGui::Dummy({0, px(2)});
    label(text, color::text, Font::bold);
    const Rect words = last_item();
    const float y = glm::floor(words.centre().y) + px(1);
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    if (words.to.x + px(10) < right) fill({{words.to.x + px(10), y}, {right, y + px(1)}}, color::rule);
}

void hint(std::string_view text) {
    if (text.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
        ImGui::IsAnyItemActive())
        return;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(6));
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(px(360));
    label(text, color::soft, Font::small);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar();
}

bool icon_button(Icon icon, std::string_view tip, bool lit) {
    ImGui::PushID(tip.data(), tip.data() + tip.size());
    const bool clicked = ImGui::InvisibleButton("icon", {ImGui::GetFrameHeight(), ImGui::GetFrameHeight()});
    ImGui::PopID();
    const bool hovered = ImGui::IsItemHovered();
    if (lit || hovered) fill(last_item(), ImGui::IsItemActive() ? color::pressed : color::hovered, px(6));
    paint_icon(icon, last_item().centre(),
               ImGui::GetColorU32(lit       ? color::accent
                                  : hovered ? color::text
                                            : color::soft));
    hint(tip);
    return clicked;
}

float segments_width(std::span<const Segment> segments) {
    float width = 0;
    for (const Segment& segment : segments) width += measure(segment.text).x + px(22);
    return width;
}

std::optional<std::size_t> segmented(const char* name, std::span<const Segment> segments,
                                     std::optional<std::size_t> chosen, float width) {
    const float spare = (width - segments_width(segments)) / static_cast<float>(segments.size());
    const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
    fill({corner, corner + glm::vec2(width, ImGui::GetFrameHeight())}, color::backdrop, px(7));
    std::optional<std::size_t> clicked;
    ImGui::PushID(name);
    for (std::size_t index = 0; index < segments.size(); ++index) {
        const Segment& segment = segments[index];
        if (index > 0) ImGui::SameLine(0, 0);
        const float own = std::max(glm::round(segments_width({&segment, 1}) + spare), 1.0F);
        if (ImGui::InvisibleButton(segment.text.c_str(), {own, ImGui::GetFrameHeight()})) clicked = index;
        const Rect area = last_item();
        if (index == chosen) fill({area.from + px(2), area.to - px(2)}, color::pressed, px(5));
        const bool bright = index == chosen || ImGui::IsItemHovered();
        paint(area.centre(), {0.5F, 0.5F}, segment.text,
              !segment.usable ? faded(color::dim, 110)
              : bright        ? color::text
                              : color::dim);
        hint(segment.tip);
    }
    ImGui::PopID();
    return clicked;
}

std::string shown_path(const std::filesystem::path& file) {
    std::error_code ignored;
    const auto whole = system::whole_path(file);
    const auto near = whole.lexically_relative(std::filesystem::current_path(ignored));
    return (near.empty() || *near.begin() == ".." ? whole : near).string();
}

}  // namespace gsplay::window::ui
