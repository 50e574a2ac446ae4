#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/window/ui/panels.hpp"

namespace gsplay::window::ui {
namespace {

bool edit_flags(std::span<double> values) {
    bool changed = false;
    for (std::size_t at = 0; at < values.size(); ++at) {
        if (at > 0) ImGui::SameLine();
        bool on = values[at] != 0;
        changed |= ImGui::Checkbox(fmt::format("##{}", at).c_str(), &on);
        values[at] = on ? 1 : 0;
    }
    return changed;
}

bool edit_color(std::span<double> values) {
    std::array<float, 4> channels{};
    std::ranges::copy(values, channels.begin());
    const ImGuiColorEditFlags flags =
        ImGuiColorEditFlags_Float | ImGuiColorEditFlags_HDR |
        (values.size() == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha);
    if (!ImGui::ColorEdit4("##color", channels.data(), flags)) return false;
    std::copy_n(channels.begin(), values.size(), values.begin());
    return true;
}

/// Sliders that fill up from the left, so that no handle hides the number.
bool edit_in_range(std::span<double> values, const ValueRange& range, const std::string& format) {
    const auto count = static_cast<float>(values.size());
    const float width = std::floor((ImGui::GetContentRegionAvail().x - px(6) * (count - 1)) / count);
    constexpr std::array unseen{ImGuiCol_FrameBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive};
    for (const ImGuiCol part : unseen) ImGui::PushStyleColor(part, 0U);
    ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, rgb(0xffffff, 14));
    ImGui::PushStyleColor(ImGuiCol_FrameBgActive, rgb(0xffffff, 14));
    bool changed = false;
    for (double& value : values) {
        if (&value != values.data()) ImGui::SameLine(0, px(6));
        const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
        const auto share = static_cast<float>((value - range.least) / (range.most - range.least));
        fill({corner, corner + glm::vec2(width, ImGui::GetFrameHeight())}, color::raised, px(6));
        if (share > 0)
            fill({corner, corner + glm::vec2(std::max(width * std::min(share, 1.0F), px(6)),
                                             ImGui::GetFrameHeight())},
                 color::slider, px(6));
        ImGui::SetNextItemWidth(width);
        changed |=
            ImGui::SliderScalar(fmt::format("##{}", &value - values.data()).c_str(), ImGuiDataType_Double,
                                &value, &range.least, &range.most, format.c_str());
    }
    ImGui::PopStyleColor(unseen.size() + 2);
    return changed;
}

/// `given` is the scene's own value, which sets the range or the speed, so that neither moves under the hand.
bool edit_numbers(const UniformControl& control, std::span<double> values, std::span<const double> given) {
    const Scalar scalar = control.type.scalar;
    const bool whole = scalar == Scalar::integer || scalar == Scalar::unsigned_integer;
    const double largest =
        std::abs(std::ranges::max(given, {}, [](double value) { return std::abs(value); }));
    const std::optional<ValueRange> range = control.slider_range(given);

    const ValueRange around = range.value_or(range_around(largest));
    const int decimals =
        std::clamp(2 - static_cast<int>(std::floor(std::log10(around.most - around.least))), 0, 9);
    const std::string format = fmt::format("%.{}f", whole ? 0 : decimals + (values.size() == 1 ? 1 : 0));
    const auto count = static_cast<int>(values.size());
    const auto speed = static_cast<float>(std::max((around.most - around.least) / 300, whole ? 0.1 : 0.0));
    const bool changed = range ? edit_in_range(values, *range, format)
                               : ImGui::DragScalarN("##value", ImGuiDataType_Double, values.data(), count,
                                                    speed, nullptr, nullptr, format.c_str());
    if (changed && whole)
        for (double& value : values)
            value = scalar == Scalar::integer ? std::clamp<double>(std::round(value), INT32_MIN, INT32_MAX)
                                              : std::clamp<double>(std::round(value), 0, UINT32_MAX);
    return changed;
}

/// One row for each vector: a matrix's columns, an array's elements.
bool edit_rows(const UniformControl& control, std::span<double> values, std::span<const double> given) {
    const auto rows = static_cast<std::size_t>(control.type.rows);
    bool changed = false;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(values.size() / rows), ImGui::GetFrameHeightWithSpacing());
    while (clipper.Step())
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            ImGui::PushID(row);
            ImGui::PushItemWidth(ImGui::GetContentRegionAvail().x);
            const std::span<double> part = values.subspan(row * rows, rows);
            changed |= control.type.scalar == Scalar::boolean ? edit_flags(part)
                       : control.color                        ? edit_color(part)
                                                              : edit_numbers(control, part, given);
            ImGui::PopItemWidth();
            ImGui::PopID();
        }
    return changed;
}

void show_uniform(WindowState& state, const UniformControl& control, const Frame& scene_values) {
    UniformValues& chosen = state.controls.uniforms;
    const std::vector<double> given = control.value_in(scene_values);
    const auto found = chosen.find(control.name);
    const bool changed = found != chosen.end() && found->second.size() == given.size();
    std::vector<double> values = changed ? found->second : given;

    ImGui::PushID(control.name.c_str());
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(8), px(4)});
    bool open = true;
    if (control.type.components() == control.type.rows)
        label(control.name, changed ? color::accent : color::text);
    else
        open = ImGui::TreeNodeEx(control.name.c_str(), ImGuiTreeNodeFlags_NoTreePushOnOpen);
    hint(control.declaration);
    ImGui::SameLine();
    const std::string note =
        changed ? "reset" : name_of(control.type) + (control.varies ? ", differs by draw" : "");
    ImGui::SetCursorScreenPos({std::max(right - measure(note, Font::small).x, ImGui::GetCursorScreenPos().x),
                               ImGui::GetCursorScreenPos().y + px(2)});
    label(note, changed ? color::accent : color::dim, Font::small);
    const bool reset = changed && ImGui::IsItemClicked();

    if (open && edit_rows(control, values, given)) chosen[control.name] = values;
    if (reset) chosen.erase(control.name);
    ImGui::Dummy({0, px(2)});
    ImGui::PopStyleVar();
    ImGui::PopID();
}

void show_uniform_buttons(WindowState& state) {
    const auto frame_now = [&state] { return evaluate(*state.plan(), state.frame_input()); };
    UniformValues& chosen = state.controls.uniforms;
    ImGui::BeginDisabled(chosen.empty());
    if (ImGui::Button("Reset")) chosen.clear();
    ImGui::EndDisabled();
    hint("Back to the scene's values (R)");
    ImGui::SameLine();
    if (ImGui::Button("Copy as scene")) state.copy(as_scene_text(state.uniforms, frame_now(), chosen));
    hint("A [uniforms] table for the scene file");
    ImGui::SameLine();
    if (ImGui::Button("Copy --set")) state.copy(as_set_options(state.uniforms, frame_now(), chosen));
    hint("Options for the command line");
}

}  // namespace

void show_uniforms(WindowState& state) {
    if (state.uniforms.empty()) return;
    FrameInput input = state.frame_input();
    input.uniforms.clear();
    const Frame scene_values = evaluate(*state.plan(), input);
    const auto is_supplied = [](const UniformControl& control) { return control.origin == Origin::supplied; };
    const auto supplied = static_cast<std::size_t>(std::ranges::count_if(state.uniforms, is_supplied));

    heading("Uniforms");
    for (const UniformControl& control : state.uniforms)
        if (!is_supplied(control)) show_uniform(state, control, scene_values);
    if (supplied > 0) {
        ImGui::PushStyleColor(ImGuiCol_Text, color::dim);
        const bool open = ImGui::TreeNodeEx("supplied", ImGuiTreeNodeFlags_NoTreePushOnOpen,
                                            "Supplied by gsplay (%zu)", supplied);
        ImGui::PopStyleColor();
        for (const UniformControl& control : state.uniforms)
            if (open && is_supplied(control)) show_uniform(state, control, scene_values);
    }
    if (supplied < state.uniforms.size() || !state.controls.uniforms.empty()) show_uniform_buttons(state);
}

}  // namespace gsplay::window::ui
