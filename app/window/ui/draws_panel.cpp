#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/window/state/step_names.hpp"
#include "app/window/ui/panels.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/text.hpp"

namespace gsplay::window::ui {
namespace {

void show_target_chooser(WindowState& state) {
    const Plan& plan = *state.plan();
    const TargetChoice chosen = state.targets.choice();
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    if (!ImGui::BeginCombo("##target", image_name(plan, chosen.target, chosen.stencil).c_str(),
                           ImGuiComboFlags_HeightLarge))
        return hint("The target on show");
    const std::set<std::size_t> working = working_copies(plan);
    for (std::size_t target = 0; target < plan.targets.size(); ++target)
        for (const bool stencil : {false, true}) {
            const TextureShape& shape = plan.targets[target].shape;
            if ((stencil && !has_stencil(shape.format)) || plan.targets[target].texels ||
                working.contains(target))
                continue;
            ImGui::PushID(static_cast<int>(2 * target + (stencil ? 1 : 0)));
            if (ImGui::Selectable("##target", target == chosen.target && stencil == chosen.stencil))
                state.show_target({chosen.last_draw, target, stencil});
            ImGui::PopID();
            const Rect row = last_item();
            const int layers = std::max(shape.layers, plan.targets[target].samples);
            const float size = paint({row.to.x - px(6), row.centre().y}, {1, 0.5F},
                                     fmt::format("{} × {}{}", shape.width, shape.height,
                                                 layers > 1 ? fmt::format(" × {}", layers) : ""),
                                     color::dim, Font::small);
            paint({row.from.x + px(6), row.centre().y}, {0, 0.5F},
                  shortened(image_name(plan, target, stencil), row.size().x - size - px(18)), color::text);
        }
    ImGui::EndCombo();
}

void show_layer_chooser(TargetLook& look, const Target& target, int layers) {
    const float width = ImGui::GetContentRegionAvail().x;
    if (layers > 6) {
        int layer = look.layer.value_or(-1);
        ImGui::SetNextItemWidth(width);
        if (ImGui::SliderInt("##layer", &layer, -1, layers - 1, layer < 0 ? "all layers" : "layer %d",
                             ImGuiSliderFlags_AlwaysClamp))
            look.layer = layer < 0 ? std::nullopt : std::optional(layer);
        return;
    }
    std::vector<Segment> segments{{"All"}};
    for (int layer = 0; layer < layers; ++layer)
        segments.push_back(
            {target.shape.kind == TextureKind::cube ? layer_name(target, layer) : std::to_string(layer),
             layer_name(target, layer)});
    if (const auto clicked = segmented("layer", segments, look.layer.value_or(-1) + 1, width))
        look.layer = *clicked == 0 ? std::nullopt : std::optional(static_cast<int>(*clicked) - 1);
}

void show_target_look(WindowState& state) {
    TargetPictures& targets = state.targets;
    TargetLook& look = targets.look;
    const Target& target = state.plan()->targets[targets.choice().target];
    ImGui::BeginDisabled(!targets.chosen());
    if (TargetChoice choice = targets.choice(); target.levels > 1) {
        ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
        if (ImGui::SliderInt("##level", &choice.level, 0, target.levels - 1, "level %d",
                             ImGuiSliderFlags_AlwaysClamp))
            state.show_target(choice);
    }
    if (targets.layer_count() > 1) show_layer_chooser(look, target, targets.layer_count());
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    if (!is_depth(target.shape.format)) {
        const std::array<Segment, 5> channels{{{"RGB"}, {"R"}, {"G"}, {"B"}, {"A"}}};
        if (const auto clicked = segmented("channel", channels, look.channel.value_or(-1) + 1, px(170)))
            look.channel = *clicked == 0 ? std::nullopt : std::optional(static_cast<int>(*clicked) - 1);
        ImGui::SameLine();
    }
    ImGui::Checkbox("Stretch", &look.stretched);
    hint("Show the least value as black and the greatest as white");
    ImGui::EndDisabled();
    if (is_depth(target.shape.format) && targets.ready())
        paint({right, last_item().centre().y}, {1, 0.5F}, targets.range_text(), color::dim, Font::small);
    if (!targets.failure().empty()) paragraph(targets.failure(), color::caution, Font::small);
}

/// A line of the list: a step of the plan, one of a pass's draws, or with neither the frame's end.
struct ListedStep {
    std::optional<std::size_t> step{};
    std::optional<std::size_t> draw{};
};

std::vector<ListedStep> listed_steps(const Plan& plan, const Controls& controls) {
    const std::string wanted = lower_case(controls.draw_filter.data());
    const auto matches = [&wanted](const std::string& text) {
        return lower_case(text).find(wanted) != std::string::npos;
    };
    std::vector<ListedStep> list;
    for (const std::size_t step : scenes_own_steps(plan)) {
        const bool whole = wanted.empty() || matches(step_text(plan, step));
        const std::size_t before = list.size();
        list.push_back({step});
        if (const auto* pass = std::get_if<Pass>(&plan.steps[step]);
            pass && (!wanted.empty() || !controls.folded_passes.contains(step)))
            for (const std::size_t draw : pass->draws)
                if (whole || matches(plan.draws[draw].name) || matches(shader_names(plan.draws[draw])))
                    list.push_back({step, draw});
        if (!whole && list.size() == before + 1) list.pop_back();
    }
    list.emplace_back();
    return list;
}

void show_listed_draw(WindowState& state, std::size_t index, const Rect& row) {
    const Draw& draw = state.plan()->draws[index];
    const bool comes_later = index > state.targets.choice().last_draw.value_or(index);
    const float left = row.from.x + px(20);
    const float used = paint({left, row.centre().y}, {0, 0.5F}, shortened(draw.name, row.to.x - left - px(6)),
                             comes_later ? color::dim : color::text);
    const std::vector<ShaderSource>& shaders = draw.bindings.program->source.shaders;
    const auto geometry = std::ranges::find(shaders, Stage::geometry, &ShaderSource::stage);
    if (const float room = row.to.x - left - used - px(16);
        room > px(40) && !shaders.empty() && !draw.built_in)
        paint({row.to.x - px(6), row.centre().y}, {1, 0.5F},
              shortened((geometry != shaders.end() ? *geometry : shaders.back()).file.filename().string(),
                        room, Font::small),
              color::dim, Font::small);
    if (!ImGui::IsItemHovered()) return;
    hint(fmt::format("{}\n{}\n{}{}", draw.name, shader_names(draw),
                     draw.count_from ? "captured vertices" : counted(draw.count, "vertex", "vertices"),
                     draw.instances > 1 ? fmt::format(", {} instances", draw.instances) : ""));
}

void show_listed_step(WindowState& state, const ListedStep& listed) {
    const Plan& plan = *state.plan();
    const TargetChoice chosen = state.targets.choice();
    const bool clicked =
        ImGui::InvisibleButton("row", {std::max(ImGui::GetContentRegionAvail().x, 1.0F), px(24)});
    const Rect row = last_item();
    const Pass* pass = listed.step ? std::get_if<Pass>(&plan.steps[*listed.step]) : nullptr;
    const bool is_moment = listed.draw || !listed.step;
    const bool folds = !is_moment && pass && !pass->draws.empty();
    if (is_moment && listed.draw == chosen.last_draw)
        fill(row, color::slider, px(5));
    else if (ImGui::IsItemHovered() && (is_moment || folds))
        fill(row, color::raised, px(5));

    const glm::vec2 pen(row.from.x + px(6), row.centre().y);
    if (listed.draw) {
        show_listed_draw(state, *listed.draw, row);
        if (clicked) state.show_draw(*listed.draw);
    } else if (!listed.step) {
        paint(pen, {0, 0.5F}, "The finished picture", color::text, Font::bold);
        if (clicked) state.show_target({.target = plan.screen});
    } else {
        std::set<std::size_t>& folded = state.controls.folded_passes;
        const float count =
            folds ? paint({row.to.x - px(6), pen.y}, {1, 0.5F},
                          counted(pass->draws.size(), "draw") + (folded.contains(*listed.step) ? " ›" : ""),
                          color::dim, Font::small)
                  : 0;
        const Font role = folds ? Font::bold : Font::small;
        const std::string text = step_text(plan, *listed.step);
        paint(pen, {0, 0.5F}, shortened(text, row.size().x - count - px(18), role),
              folds ? color::accent : color::dim, role);
        hint(text);
        if (clicked && folds && folded.erase(*listed.step) == 0) folded.insert(*listed.step);
    }
}

}  // namespace

void show_draws(WindowState& state) {
    if (!state.plan()) return paragraph("No draws.", color::dim);
    Controls& controls = state.controls;
    show_target_chooser(state);
    show_target_look(state);
    if (state.plan()->draws.size() > 12 || controls.draw_filter[0] != 0) {
        ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
        ImGui::InputTextWithHint("##filter", "Find a draw, shader or target", controls.draw_filter.data(),
                                 controls.draw_filter.size());
    }
    label("Click a draw, or step with ↑ and ↓.", color::dim, Font::small);

    const std::vector<ListedStep> list = listed_steps(*state.plan(), controls);
    ImGui::BeginChild("steps");
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    const std::optional<std::size_t> chosen = state.targets.choice().last_draw;
    const int mark = chosen ? static_cast<int>(*chosen) : -1;
    if (std::exchange(*ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("scrolled to"), -1), mark) != mark) {
        const auto row = chosen ? std::ranges::find(list, chosen, &ListedStep::draw) : list.end() - 1;
        const float y = px(24) * static_cast<float>(row - list.begin());
        if (row != list.end())
            ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), y + px(48) - ImGui::GetWindowHeight()),
                                       std::max(y - px(24), 0.0F)));
    }
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(list.size()), px(24)); clipper.Step();)
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            ImGui::PushID(row);
            show_listed_step(state, list[row]);
            ImGui::PopID();
        }
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

std::string target_caption(const WindowState& state) {
    const TargetChoice& chosen = state.targets.choice();
    return image_name(*state.plan(), chosen.target, chosen.stencil) +
           (chosen.level > 0 ? fmt::format(" level {}", chosen.level) : "") +
           (chosen.last_draw ? " after " + state.plan()->draws[*chosen.last_draw].name : "");
}

void paint_layer_names(const WindowState& state, const Placement& placement) {
    const Sheet& sheet = state.targets.sheet();
    const Target& target = state.plan()->targets[state.targets.choice().target];
    if (state.targets.layer_count() == 1 || static_cast<float>(sheet.cell.x) * placement.scale < px(60))
        return;
    for (int index = 0; index < sheet.count; ++index) {
        const Rect cell{glm::round(placement.to_window(sheet.corner(index))),
                        glm::round(placement.to_window(sheet.corner(index) + sheet.cell))};
        if (sheet.count > 1) frame({cell.from + 1.0F, cell.to}, color::pressed);
        const std::string name = layer_name(target, sheet.first + index);
        const Rect tag{cell.from + px(4), cell.from + measure(name, Font::small) + glm::vec2(px(14), px(8))};
        fill(tag, faded(color::backdrop, 200), px(4));
        paint(tag.centre(), {0.5F, 0.5F}, name, color::text, Font::small);
    }
}

}  // namespace gsplay::window::ui
