#include "common/scene/planning/step_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/base/limits.hpp"
#include "common/scene/file/sections.hpp"

namespace gsplay::planning {

void StepWriter::work_for(std::string name, Location where) {
    name_ = std::move(name);
    where_ = std::move(where);
}

std::size_t StepWriter::add_target(Target target) {
    for (int level = 0; level < target.levels; ++level)
        bytes_ += target.shape.level(level).bytes() * target.samples;
    if (bytes_ > limits::texture_bytes)
        refuse(
            "past-limit", where_,
            fmt::format("the scene's targets take more than the limit of {} bytes", limits::texture_bytes));
    target.where = where_;
    builder_.plan.targets.push_back(std::move(target));
    return builder_.plan.targets.size() - 1;
}

std::size_t StepWriter::working_copy(const std::string& name, const TextureShape& shape, int samples,
                                     int levels) {
    const auto [known, is_new] = working_copies_.try_emplace(
        {name, shape.kind, shape.format, shape.width, shape.height, shape.layers, samples, levels});
    if (is_new) known->second = add_target({name, shape, samples, false, levels});
    return known->second;
}

TextureShape StepWriter::area_of(const scene::Attachments& into) const {
    std::vector<TextureShape> shapes;
    for (const scene::Surface& surface : into.all())
        shapes.push_back(surface.within(builder_.plan.targets[surface.target].shape));
    return scene::shared_area(shapes);
}

bool StepWriter::attaches_itself(const scene::Attachments& into, const scene::Surface& surface) const {
    const Target& whole = builder_.plan.targets[surface.target];
    TextureShape area = area_of(into);
    area.format = into.srgb_write ? whole.shape.format : without_srgb(whole.shape.format);
    return whole.is_attachable() && whole.shape == area;
}

void StepWriter::keep_up(const Copy& copy) {
    kept_up_[copy.from] = copy;
}

void StepWriter::written(std::size_t target, bool ends_pass) {
    for (auto next = kept_up_.find(target); next != kept_up_.end(); next = kept_up_.find(next->second.to)) {
        next->second.ends_pass = ends_pass;
        builder_.plan.steps.emplace_back(next->second);
    }
}

std::size_t StepWriter::attach(const scene::Attachments& into, const scene::Surface& surface,
                               std::size_t slot, bool cleared) {
    if (attaches_itself(into, surface)) return surface.target;
    const Target whole = target(surface.target);
    TextureShape area = area_of(into);
    area.format = into.srgb_write ? whole.shape.format : without_srgb(whole.shape.format);
    const std::size_t drawn =
        working_copy(is_depth(area.format) ? "working depth" : fmt::format("working colour {}", slot), area,
                     whole.samples);
    const Region all = whole_region(area);
    const Region part{all.box, surface.level, surface.layer.value_or(0), area.layers};
    if (!cleared) builder_.plan.steps.emplace_back(Copy{surface.target, drawn, CopiedPart{part, all}});
    copies_back_.push_back({drawn, surface.target, CopiedPart{all, part}, true});
    return drawn;
}

void StepWriter::begin(const scene::Attachments& into, const scene::Clears& clears) {
    if (open_ != into || (clears.any() && !pass().draws.empty())) {
        end();
        Pass next{target(into.all().front().target).name};
        if (next.name.ends_with(" samples")) next.name.resize(next.name.rfind(' '));
        for (const std::optional<scene::Surface>& color : into.colors)
            next.colors.push_back(attach(into, color.value(), next.colors.size(), clears.color.has_value()));
        if (into.depth)
            next.depth = attach(
                into, *into.depth, 0,
                clears.depth && (clears.stencil || !has_stencil(target(into.depth->target).shape.format)));
        builder_.plan.steps.emplace_back(std::move(next));
        open_ = into;
    }
    if (into.depth && clears.depth) pass().clear_depth = clears.depth;
    if (into.depth && clears.stencil) pass().clear_stencil = clears.stencil;
    if (into.colors.empty() || !clears.color) return;
    std::array<float, 4>& color = pass().clear_color.emplace();
    std::ranges::transform(*clears.color, color.begin(),
                           [](double channel) { return static_cast<float>(channel); });

    // A pass holds its clear colour in floats, which skip some integers.
    const auto holds_integers = [&](std::size_t index) { return is_integer(target(index).shape.format); };
    if (std::ranges::equal(color, *clears.color) || std::ranges::none_of(pass().colors, holds_integers))
        return;
    color = {};
    DrawState everywhere;
    everywhere.viewports.resize(1);
    clear(into, {clears.color}, everywhere);
    begin(into);
}

void StepWriter::add(std::size_t draw) {
    pass().draws.push_back(draw);
}

bool StepWriter::pass_has_written() const {
    return !pass().draws.empty() || pass().clear_color || pass().clear_depth || pass().clear_stencil;
}

void StepWriter::end() {
    if (!open_) return;
    for (const Copy& back : std::exchange(copies_back_, {})) builder_.plan.steps.emplace_back(back);
    for (const scene::Surface& surface : open_->all()) written(surface.target, true);
    open_.reset();
}

void StepWriter::copy(Copy copy) {
    end();
    copy.where = where_;
    builder_.plan.steps.emplace_back(copy);
    written(copy.to, false);
}

void StepWriter::clear(const scene::Attachments& into, const scene::Clears& clears, const DrawState& state) {
    DrawState masks = state;
    masks.stencil.reset();
    const std::uint32_t stencil_mask = state.stencil ? state.stencil->front.write_mask : 0xff;
    if (masks == DrawState{} && (stencil_mask == 0xff || !clears.stencil)) return begin(into, clears);

    if (!clears.color) {
        masks.color_mask.fill(false);
        masks.other_colors.clear();
    }
    masks.depth_test = clears.depth.has_value();
    masks.depth_function = Comparison::always;
    if (clears.stencil) {
        const StencilFace face{
            .reference = *clears.stencil, .write_mask = stencil_mask, .pass = StencilOp::replace};
        masks.stencil = Stencil{face, face};
    }
    const int layers = area_of(into).layers;
    for (int layer = 0; layer < layers; ++layer) {
        scene::Attachments one = into;
        for (std::optional<scene::Surface>& color : one.colors)
            if (layers > 1) color.value().layer = layer;
        if (layers > 1 && one.depth) one.depth->layer = layer;
        begin(one);
        fill(clears.color.value_or(scene::ClearColor{}), clears.depth, masks);
    }
}

void StepWriter::finish() {
    end();
    Plan& plan = builder_.plan;
    std::map<std::size_t, const Port*> by_target;
    const Port* first = nullptr;
    const auto for_each_draw = [&](const auto& visit) {
        for (const Step& step : plan.steps)
            if (const auto* each = std::get_if<Pass>(&step))
                for (const std::size_t draw : each->draws)
                    visit(plan.draws[draw], each->depth ? *each->depth : each->colors.front());
    };
    for_each_draw([&](const Draw& draw, std::size_t into) {
        if (draw.built_in) return;
        by_target.try_emplace(into, draw.port ? &*draw.port : nullptr);
        if (draw.port && (first == nullptr || first->conventions.has(Convention::row_order)))
            first = &*draw.port;
    });
    for_each_draw([&](Draw& draw, std::size_t into) {
        const Port* const model = by_target.contains(into) ? by_target[into] : first;
        if (!draw.built_in || model == nullptr) return;
        const bool row_order = model->conventions.has(Convention::row_order);
        draw.port =
            Port{draw.bindings, Conventions::none().with(Convention::row_order, row_order), !row_order};
    });
}

}  // namespace gsplay::planning
