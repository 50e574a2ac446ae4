#include <algorithm>
#include <glm/common.hpp>
#include <utility>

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

}  // namespace

void show_gallery(WindowState& state, const Rect& area) {
    const Panel panel("gallery", area, {px(24), px(20)},
                      ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_AlwaysVerticalScrollbar);
    label("Gallery", color::text, Font::title);
    paragraph(
        "Click a picture, or step with the arrow keys and press Enter. To use your own scene, shader, "
        "model or image, drop it on the window.",
        color::dim);
    ImGui::Dummy({0, px(2)});

    const float gap = px(16);
    const float room = ImGui::GetContentRegionAvail().x;
    const float least_width = room > px(1500) ? px(260) : px(164);
    const int columns = state.gallery_columns =
        std::max(static_cast<int>((room + gap) / (least_width + gap)), 1);
    const float width = std::max(glm::floor((room + gap) / static_cast<float>(columns) - gap), 1.0F);

    int& scrolled_to = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("scrolled to"));
    const bool follow =
        std::exchange(scrolled_to, static_cast<int>(state.current)) != static_cast<int>(state.current);
    for (std::size_t index = 0; index < state.gallery.size(); ++index) {
        if (index % columns != 0) ImGui::SameLine(0, gap);
        show_gallery_card(state, index, width);
        if (follow && index == state.current &&
            (last_item().from.y < area.from.y || last_item().to.y > area.to.y))
            ImGui::SetScrollHereY();
    }
}

}  // namespace gsplay::window::ui
