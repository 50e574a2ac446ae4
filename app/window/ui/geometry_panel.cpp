#include <fmt/core.h>

#include "app/window/ui/panels.hpp"
#include "common/base/text.hpp"

namespace gsplay::window::ui {
namespace {

std::string primitives_text(std::uint64_t count, Primitive kind) {
    const std::string_view noun = split(noun_for(kind), " ").back();  // Adjacency goes unsaid.
    return counted(count, noun, kind == Primitive::patches ? "patches" : "");
}

bool show_switch(const char* text, const char* key, bool on) {
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(3), px(3)});
    const bool clicked = ImGui::Checkbox(text, &on);
    ImGui::PopStyleVar();
    paint({right, last_item().centre().y}, {1, 0.5F}, key, color::dim, Font::small);
    return clicked;
}

void show_routes(WindowState& state) {
    if (state.session.vk() == nullptr) return;
    heading("Vulkan's route");
    const std::vector<Via>& offered = state.session.vk()->device().routes;
    const Via chosen = state.scene.request().options.via.value_or(offered.front());
    std::vector<Segment> segments;
    for (const Via via : all_vias) {
        const bool usable = std::ranges::count(offered, via) > 0;
        segments.push_back({std::string(name_of(via)),
                            usable ? fmt::format("Run the geometry shader in the {} stage", name_of(via))
                                   : fmt::format("This device has no {} shaders", name_of(via)),
                            usable});
    }
    ImGui::PushFont(font(Font::small));
    const auto clicked = segmented("route", segments, std::ranges::find(all_vias, chosen) - all_vias.begin(),
                                   ImGui::GetContentRegionAvail().x);
    ImGui::PopFont();
    if (clicked) state.choose_route(all_vias.at(*clicked));
}

void show_counts(const WindowState& state) {
    heading("Primitives in and out");
    if (!state.captured_for) {
        const bool waits = state.plan() && state.plan()->has_history && state.playing();
        return paragraph(
            waits ? "This scene builds on its last frame. Pause it to look inside." : "No draws.",
            color::dim);
    }
    constexpr std::size_t most_listed = 50;
    for (std::size_t index = 0; index < std::min(state.outlines.size(), most_listed); ++index) {
        const inspection::EmittedDraw& draw = state.outlines[index].emitted;
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(8), px(3)});
        paragraph(
            state.plan()->draws[draw.draw].name + (draw.has_geometry_stage ? "" : ", no geometry stage"),
            color::dim, Font::small);
        label(primitives_text(draw.primitives_in, draw.inputs.kind), color::input, Font::bold);
        ImGui::SameLine();
        label("→", color::dim);
        ImGui::SameLine();
        ImGui::PopStyleVar();
        label(primitives_text(draw.primitives_out, draw.outputs.kind), color::text, Font::bold);
        if (draw.cut)
            paragraph(fmt::format("Only the first {} can be outlined and clicked.", draw.outputs.size()),
                      color::caution, Font::small);
        for (const Diagnostic& notice : draw.notices.all())
            paragraph(notice.cause, color::caution, Font::small);
    }
    if (state.outlines.size() > most_listed)
        paragraph(fmt::format("`gsplay emitted` lists all {} draws.", state.outlines.size()), color::dim);
    paragraph(fmt::format("Captured from {}{}.", name_of(state.inspected_api()),
                          state.moves() ? fmt::format(" at {:.2f} s", state.captured_for->time) : ""),
              color::dim, Font::small);
}

void show_vertex(const Primitives& primitives, std::size_t vertex, const std::string& name) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(8), px(2)});
    label(name, color::dim, Font::small);
    for (const Column& column : primitives.columns) {
        const bool real = column.type.scalar == Scalar::real || column.type.scalar == Scalar::real64;
        std::string values;
        for (const double value : primitives.values(vertex, column))
            values += real ? fmt::format("{:.3g} ", value + 0.0) : fmt::format("{:.0f} ", value);
        const float left = ImGui::GetCursorPosX();
        const float indent = std::max(measure(column.name, Font::small).x + px(8), px(84));
        label(column.name, color::soft, Font::small);
        if (indent < px(150)) ImGui::SameLine(left + indent);
        paragraph(values, color::text, Font::code);
    }
    ImGui::Dummy({0, px(4)});
    ImGui::PopStyleVar();
}

void show_pick(const WindowState& state, const Pick& pick) {
    const inspection::EmittedDraw& draw = state.outlines.at(pick.draw).emitted;
    heading(fmt::format("Primitive {} of {}", pick.input, state.plan()->draws[draw.draw].name));
    if (const std::size_t at = pick.input - draw.first_input; at < draw.inputs.size()) {
        label("In: " + primitives_text(1, draw.inputs.kind), color::input, Font::bold);
        for (int corner = 0; corner < draw.inputs.corners; ++corner)
            show_vertex(draw.inputs, at * draw.inputs.corners + corner, fmt::format("gl_in[{}]", corner));
    }
    if (!draw.has_geometry_stage) return;
    const auto [first, end] = outputs_of(draw, pick.input);
    label("Out: " + primitives_text(end - first, draw.outputs.kind), color::picked, Font::bold);
    for (std::size_t at = first; at < end; ++at) {
        if (!ImGui::TreeNodeEx(
                fmt::format("Emitted {}", at - first).c_str(),
                ImGuiTreeNodeFlags_NoTreePushOnOpen | (at == first ? ImGuiTreeNodeFlags_DefaultOpen : 0)))
            continue;
        for (int corner = 0; corner < draw.outputs.corners; ++corner)
            show_vertex(draw.outputs, at * draw.outputs.corners + corner, fmt::format("vertex {}", corner));
    }
}

}  // namespace

void show_geometry(WindowState& state) {
    Controls& controls = state.controls;
    if (show_switch("Input primitives", "I", controls.show_inputs))
        controls.show_inputs = !controls.show_inputs;
    if (show_switch("Emitted wireframe", "W", controls.show_wireframe))
        controls.show_wireframe = !controls.show_wireframe;
    const bool off = state.scene.request().options.without_geometry_stage;
    ImGui::BeginDisabled(!off && !state.has_geometry_stage());
    if (show_switch("Geometry stage", "X", !off && (state.has_geometry_stage() || state.scene.pending())))
        state.toggle_geometry_stage();
    ImGui::EndDisabled();

    show_routes(state);
    show_counts(state);
    if (state.pick && state.captured_for && state.pick->draw < state.outlines.size())
        show_pick(state, *state.pick);
    else if (!state.outlines.empty())
        paragraph("Click a shape in the picture to step through the shader that made it.");
}

}  // namespace gsplay::window::ui
