#include <algorithm>

#include "common/base/limits.hpp"
#include "common/scene/file/sections.hpp"
#include "common/scene/file/vocabulary.hpp"

namespace gsplay::scene {
namespace {

void check_step_keys(const Value& table, std::span<const std::string_view> taken, std::string_view step) {
    for (const Value& member : table.items)
        if (std::ranges::count(taken, member.key) == 0 &&
            std::ranges::count(keys::draw, member.key) + std::ranges::count(keys::step, member.key) > 0)
            refuse("conflicting-keys", member.where(), fmt::format("{} cannot have '{}'", step, member.key),
                   "A draw needs 'shaders'.");
    check_keys(table, taken);
}

Box read_blit_box(const Value& value) {
    if (!value.is(Value::Kind::list) || value.items.size() != 4) refuse_kind(value, "[x, y, width, height]");
    const auto part = [&](std::size_t i) {
        constexpr std::int64_t most = std::int64_t{4} * limits::picture_side;
        return static_cast<int>(as_whole(value.items[i], -most, most));
    };
    return {part(0), part(1), part(2), part(3)};
}

void check_blit(const Value& table, const Blit& blit, const Attachments& into, const Description& scene) {
    const TargetEntry& from = scene.targets[blit.from.target];
    const Format format = from.shape.format;
    for (const Surface& surface : into.all()) {
        const TargetEntry& to = scene.targets[surface.target];
        const Format other = to.shape.format;
        if (is_depth(format) != is_depth(other) || scalar_of(format) != scalar_of(other))
            refuse("unequal-targets", required(table, "blit").where(),
                   fmt::format("a blit cannot go from '{}', which is {}, to '{}', which is {}", from.name,
                               name_of(format), to.name, name_of(other)));
        if (const Value* planes = table.find("planes"); !blit.depth && is_depth(other) && !has_stencil(other))
            refuse("conflicting-keys", planes->where(), fmt::format("'{}' has no such plane", to.name));
    }
    if (blit.filter == Filter::linear && (is_depth(format) || is_integer(format)))
        refuse("conflicting-keys", required(table, "filter").where(),
               "integers, depth and stencil cannot be filtered");
    if (const Value* planes = table.find("planes");
        planes != nullptr && !(blit.depth ? is_depth(format) : has_stencil(format)))
        refuse("conflicting-keys", planes->where(), fmt::format("'{}' has no such plane", from.name));
}

Blit read_blit(const Value& table, const Attachments& into, Description& scene) {
    Blit blit{read_surface(required(table, "blit"), scene)};
    read_key(table, "from_box", blit.from_box, read_blit_box);
    read_key(table, "to_box", blit.to_box, read_blit_box);
    if (const Value* filter = table.find("filter")) blit.filter = as_enum<Filter>(*filter, words::filter);
    if (const Value* planes = table.find("planes")) {
        blit.depth = blit.stencil = false;
        if (one_or_more(*planes).empty()) refuse_kind(*planes, R"("depth" or "stencil")");
        for (const Value& plane : one_or_more(*planes))
            (as_word(plane, words::plane) == 0 ? blit.depth : blit.stencil) = true;
    }
    check_blit(table, blit, into, scene);
    return blit;
}

Upload read_upload_step(const Value& table, const Attachments& into, Description& scene) {
    if (into.all().size() > 1) refuse_kind(required(table, "target"), "one target");
    const Value& value = required(table, "upload");
    if (value.is(Value::Kind::table)) check_keys(value, keys::upload);
    Upload upload = read_upload(value, into.all().front(), scene);
    read_key(table, "at", upload.corner, read_corner);
    return upload;
}

Mipmaps read_mipmaps(const Value& table, Attachments& into, const Description& scene) {
    const Value& name = required(table, "generate_mipmaps");
    const std::size_t index = index_named(name, scene.targets, "target");
    const TargetEntry& target = scene.targets[index];
    if (is_depth(target.shape.format) || is_integer(target.shape.format))
        refuse("conflicting-keys", name.where(), "no mipmaps can be worked out of integers or depth");
    if (target.levels == 1 && target.shape.most_levels() > 1)
        refuse("conflicting-keys", name.where(), fmt::format("'{}' has only one level", target.name),
               fmt::format("Give it levels = {}.", target.shape.most_levels()));
    into.colors = {Surface{index}};
    Mipmaps mipmaps{0, target.levels - 1};
    if (const Value* level = table.find("base_level"))
        mipmaps.base_level = static_cast<int>(as_whole(*level, 0, mipmaps.max_level));
    if (const Value* level = table.find("max_level"))
        mipmaps.max_level =
            std::min(static_cast<int>(as_whole(*level, mipmaps.base_level, INT32_MAX)), mipmaps.max_level);
    return mipmaps;
}

}  // namespace

bool is_step(const Value& table) {
    const auto has = [&](std::string_view key) { return table.find(key) != nullptr; };
    return !has("shaders") && !has("vk_shaders") &&
           std::ranges::any_of(
               word_list("clear", "clear_depth", "clear_stencil", "blit", "upload", "generate_mipmaps"), has);
}

void refuse_keys_of_steps(const Value& draw) {
    for (const Value& member : draw.items)
        if (std::ranges::count(keys::step, member.key) > std::ranges::count(keys::draw, member.key))
            refuse("unknown-key", member.where(),
                   fmt::format("'{}' is for a step, which has no shaders", member.key),
                   "A texture's keys go into its own table: textures.NAME = { source = \"FILE\", filter = "
                   "\"nearest\" }.");
}

StepEntry read_step(const Value& table, Description& scene) {
    StepEntry step{name_of_entry(table, scene), table.where(), scene.draws.size()};
    step.into = read_attachments(table, scene);
    step.state = read_state(table, step.into.colors.size(), 1);
    if (table.find("blit") != nullptr) {
        check_step_keys(table, keys::blit_step, "a blit");
        step.work = read_blit(table, step.into, scene);
    } else if (table.find("upload") != nullptr) {
        check_step_keys(table, keys::upload_step, "an upload");
        step.work = read_upload_step(table, step.into, scene);
    } else if (table.find("generate_mipmaps") != nullptr) {
        check_step_keys(table, keys::mipmaps_step, "a step that makes mipmaps");
        step.work = read_mipmaps(table, step.into, scene);
    } else {
        check_step_keys(table, keys::clear_step, "a clear with no shaders");
        step.work = read_clears(table, step.into, step.state, scene);
    }
    return step;
}

}  // namespace gsplay::scene
