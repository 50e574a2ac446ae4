// The part of `Passes` that plans what is no draw: initial contents, clears, blits, uploads and mipmaps.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/scene/planning/blits.hpp"
#include "common/scene/planning/passes.hpp"

namespace gsplay::planning {

void Passes::plan_steps_before(std::size_t entry) {
    if (!std::exchange(has_started_, true))
        for (const scene::TargetEntry& target : builder_.scene.targets)
            for (const scene::Upload& part : target.initial) {
                steps_.work_for(fmt::format("the initial contents of '{}'", target.name), part.where);
                upload(part);
            }
    const std::vector<scene::StepEntry>& all = builder_.scene.steps;
    for (; next_step_ < all.size() && all[next_step_].draws_before <= entry; ++next_step_) {
        const scene::StepEntry& step = all[next_step_];
        steps_.work_for(step.name, step.where);
        std::visit([&](const auto& work) { plan_step(step, work); }, step.work);
        for (const scene::Surface& surface : with_depth(step.into).all())
            images_[surface.target].snapshots.clear();
    }
}

void Passes::plan_step(const scene::StepEntry& step, const scene::Clears& clears) {
    const scene::Attachments into = with_depth(step.into);
    const scene::Attachments planned_into = planned(into);
    const bool is_whole = step.state == DrawState{};
    begin_pass(into, planned_into, is_whole ? clears : scene::Clears{});
    if (!is_whole) steps_.clear(planned_into, clears, step.state);
}

void Passes::plan_step(const scene::StepEntry& step, const scene::Blit& blit) {
    begin_target(blit.from.target);
    scene::Blit between_images = blit;
    between_images.from = planned(blit.from);
    for (const scene::Surface& to : step.into.all()) {
        begin_target(to.target);
        write_blit(steps_, between_images, planned(to), step.state.viewport().scissor, step.into.srgb_write);
    }
}

void Passes::plan_step(const scene::StepEntry& /*step*/, const scene::Upload& upload) {
    this->upload(upload);
}

void Passes::plan_step(const scene::StepEntry& step, const scene::Mipmaps& mipmaps) {
    const std::size_t target = step.into.all().front().target;
    begin_target(target);
    const Images& images = images_[target];
    for (int level = mipmaps.base_level; level < mipmaps.max_level; ++level)
        steps_.copy({images.drawn, images.drawn,
                     CopiedPart{whole_region(images.shape, level), whole_region(images.shape, level + 1),
                                CopiedPart::Way::mipmap}});
}

void Passes::upload(const scene::Upload& upload) {
    Images& images = images_[upload.to.target];
    const Sampler kind{fmt::format("'{}'", images.name),
                       is_cube(images.shape.kind) ? TextureKind::d2_array : images.shape.kind,
                       scalar_of(images.shape.format)};
    const std::shared_ptr<const Texture> texels =
        builder_.assets.texture(upload.source, kind, upload.where, builder_.files);
    const auto levels = static_cast<int>(texels->levels.size());
    const auto [known, is_new] = uploaded_.try_emplace(texels);
    if (is_new)
        known->second = steps_.add_target({images.name + " texels", texels->shape, 1, false, levels, texels});

    const bool fills_all = texels->shape.width == images.shape.width &&
                           texels->shape.height == images.shape.height &&
                           texels->shape.layers == images.shape.layers && levels == images.levels;
    images.begun = images.begun || fills_all;
    begin_target(upload.to.target);
    for (int level = 0; level < levels; ++level) {
        Region from = whole_region(texels->shape, level);
        Region to{{upload.corner.x >> level, upload.corner.y >> level, from.box.width, from.box.height},
                  upload.to.level + level,
                  upload.to.layer.value_or(0),
                  from.layers};
        const TextureShape room = images.shape.level(to.level);
        // Under another --size, what does not fit is left out.
        if (!builder_.scene.has_own_size) {
            from.box.width = to.box.width = std::min(to.box.width, room.width - to.box.x);
            from.box.height = to.box.height = std::min(to.box.height, room.height - to.box.y);
            if (to.box.width < 1 || to.box.height < 1 || to.level >= images.levels) continue;
        }
        if (to.level >= images.levels)
            refuse("wrong-texture", upload.where, fmt::format("'{}' has no level {}", images.name, to.level),
                   "Give it more 'levels'.");
        if (to.box.x + to.box.width > room.width || to.box.y + to.box.height > room.height ||
            to.layer + to.layers > room.layers)
            refuse("wrong-texture", upload.where,
                   fmt::format(
                       "{}x{}x{} texels at ({}, {}, {}) reach outside level {} of '{}', which is {}x{}x{}",
                       to.box.width, to.box.height, to.layers, to.box.x, to.box.y, to.layer, to.level,
                       images.name, room.width, room.height, room.layers));
        if (images.samples == 1)
            steps_.copy({known->second, images.drawn, CopiedPart{from, to}});
        else
            write_blit(steps_, {{known->second}, from.box, to.box}, {images.drawn});
    }
}

}  // namespace gsplay::planning
