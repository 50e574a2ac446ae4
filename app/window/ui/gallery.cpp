#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

#include "app/options/scenes.hpp"
#include "app/window/ui/panels.hpp"

namespace gsplay::window::ui {
namespace {

void paint_thumbnail(const WindowState& state, std::size_t index, const Rect& area) {
    const GalleryEntry& entry = state.gallery[index];
    const bool live =
        !entry.thumbnail_size && index == state.current && state.pictures.drawn() && !state.scene.pending();
    if (!entry.thumbnail_size && !live) {
        fill(area, color::raised, px(8));
        paint(area.centre(), {0.5F, 0.5F}, entry.ref.shipped ? "No picture yet" : "Your scene", color::dim);
        return;
    }
    // It covers the card, and loses what sticks out.
    const glm::vec2 size = entry.thumbnail_size.value_or(state.picture_size());
    const glm::vec2 ratio = area.size() / size;
    const glm::vec2 half = ratio / std::max(ratio.x, ratio.y) / 2.0F;
    const auto id =
        live ? picture::of(state.presenting) : static_cast<PictureId>(picture::first_thumbnail + index);
    paint_picture(id, size, {(0.5F - half) * size, (0.5F + half) * size}, area, false, px(8));
}

void show_gallery_card(WindowState& state, std::size_t index, float width) {
    const glm::vec2 thumbnail(width, glm::floor(width * 3 / 4));
    ImGui::PushID(static_cast<int>(index));
    if (ImGui::InvisibleButton("card", {width, thumbnail.y + px(30)})) {
        state.open(index);
        state.controls.gallery = false;
    }
    ImGui::PopID();
    if (!ImGui::IsItemVisible()) return;

    const Rect area{last_item().from, last_item().from + thumbnail};
    const bool chosen = index == state.current;
    const bool hovered = ImGui::IsItemHovered();
    paint_thumbnail(state, index, area);
    frame(area, chosen ? color::accent : hovered ? color::dim : color::rule, px(8), chosen ? px(2) : px(1));

    const GalleryEntry& entry = state.gallery[index];
    glm::vec2 pen(area.from.x + px(2), area.to.y + px(17));
    if (entry.ref.shipped)
        pen.x += px(7) + paint(pen, {0, 0.5F}, entry.ref.name.substr(0, entry.ref.name.find('-')),
                               chosen ? color::accent : color::dim, Font::bold);
    paint(pen, {0, 0.5F}, shortened(entry.title.empty() ? entry.ref.name : entry.title, area.to.x - pen.x),
          chosen || hovered ? color::text : color::soft);
}

/// The way in, beside the pictures that the course leads to.
void show_welcome(WindowState& state, float gap) {
    const float room = ImGui::GetContentRegionAvail().x;
    const std::vector<int>& showcase = state.course.contents().showcase;
    const int columns = std::clamp(static_cast<int>((room + gap) / (px(230) + gap)), 2, 4);
    const float width = std::max(glm::floor((room + gap) / static_cast<float>(columns) - gap), 1.0F);
    const glm::vec2 size(width, glm::floor(std::min(width * 3 / 4, px(230))));

    if (ImGui::InvisibleButton("start", im(size))) state.course.open_lesson(state, 1);
    const Rect start = last_item();
    fill(start, faded(color::accent, ImGui::IsItemHovered() ? 110 : 70), px(8));
    frame(start, color::accent, px(8));
    paint(start.centre() - glm::vec2(0, px(18)), {0.5F, 0.5F}, "Start here →", color::text, Font::title);
    paint(start.centre() + glm::vec2(0, px(12)), {0.5F, 0.5F}, "Lesson 1 is one colour.", color::soft);
    paint(start.centre() + glm::vec2(0, px(32)), {0.5F, 0.5F}, "The course leads to these.", color::soft);

    for (int at = 1; at <= std::ssize(showcase) && at < columns * (columns > 2 ? 2 : 1); ++at) {
        const auto entry = std::ranges::find(state.gallery, showcase[at - 1], [](const GalleryEntry& each) {
            return lesson_number_of(each.ref);
        });
        if (entry == state.gallery.end()) continue;
        if (at % columns != 0) ImGui::SameLine(0, gap);
        if (ImGui::InvisibleButton(entry->ref.name.c_str(), im(size)))
            state.course.open_lesson(state, showcase[at - 1]);
        hint(fmt::format("{}. {}", showcase[at - 1], entry->title));
        paint_thumbnail(state, entry - state.gallery.begin(), last_item());
        frame(last_item(), ImGui::IsItemHovered() ? color::dim : color::rule, px(8));
        if (at % columns == columns - 1) ImGui::Dummy({0, gap - 2 * ImGui::GetStyle().ItemSpacing.y});
    }
}

void show_chapter_head(const course::Chapter& chapter) {
    ImGui::Dummy({0, px(4)});
    label(chapter.title, color::text, Font::title);
    paragraph(chapter.summary, color::dim);
    if (!chapter.page.empty())
        paragraph("Read " + shown_path(data_folder() / "docs" / chapter.page), color::accent);
}

/// A chapter starts a row, so the arrow keys go by the rows as they were laid out.
void note_neighbours(WindowState& state, const std::vector<int>& row_starts) {
    const auto current = static_cast<int>(state.current);
    const auto row = std::prev(std::ranges::upper_bound(row_starts, current));
    const auto below_or_above = [&](auto other) { return std::min(other[0] + current - *row, other[1] - 1); };
    state.course.entries_up = row == row_starts.begin() ? 0 : current - below_or_above(row - 1);
    state.course.entries_down = row + 2 == row_starts.end() ? 0 : below_or_above(row + 1) - current;
}

}  // namespace

void show_gallery(WindowState& state, const Rect& area) {
    const Panel panel("gallery", area, {px(24), px(20)},
                      ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_AlwaysVerticalScrollbar);
    label("A course on the geometry stage", color::text, Font::title);
    paragraph(
        "Click a picture, or step with the arrow keys and press Enter. L opens its lesson and exercise. To "
        "use your "
        "own scene, shader, model or image, drop it on the window.",
        color::dim);
    const float gap = px(16);
    show_welcome(state, gap);

    const float room = ImGui::GetContentRegionAvail().x;
    const float least_width = room > px(1500) ? px(220) : px(164);
    const int columns = std::max(static_cast<int>((room + gap) / (least_width + gap)), 1);
    const float width = std::max(glm::floor((room + gap) / static_cast<float>(columns) - gap), 1.0F);

    int& scrolled_to = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("scrolled to"));
    const bool follow =
        std::exchange(scrolled_to, static_cast<int>(state.current)) != static_cast<int>(state.current);
    const std::vector<course::Chapter>& chapters = state.course.contents().chapters;
    std::vector<int> row_starts;
    for (int index = 0; index < std::ssize(state.gallery); ++index) {
        const SceneRef& ref = state.gallery[index].ref;
        const auto chapter =
            std::ranges::find_if(chapters, [number = lesson_number_of(ref)](const auto& each) {
                return !each.lessons.empty() && each.lessons.front() == number;
            });
        const bool first_own = !ref.shipped && (index == 0 || state.gallery[index - 1].ref.shipped);
        if (chapter != chapters.end()) show_chapter_head(*chapter);
        if (first_own) show_chapter_head({"Yours", "What you have opened in this window."});
        if (index == 0 || chapter != chapters.end() || first_own || index - row_starts.back() == columns)
            row_starts.push_back(index);
        else
            ImGui::SameLine(0, gap);
        show_gallery_card(state, index, width);
        if (follow && index == static_cast<int>(state.current) &&
            (last_item().from.y < area.from.y || last_item().to.y > area.to.y))
            ImGui::SetScrollHereY();
    }
    row_starts.push_back(static_cast<int>(state.gallery.size()));
    note_neighbours(state, row_starts);
    for (const course::Chapter& chapter : chapters)
        if (chapter.lessons.empty()) show_chapter_head(chapter);
}

}  // namespace gsplay::window::ui
