#include "common/scene/planning/textures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "common/scene/file/sections.hpp"

namespace gsplay::planning {
namespace {

using scene::TextureSetting;
using TextureOrigin = TextureSetting::Kind;

/// A setting for a sampler. For an element of an array it may be a list, with a file for each.
struct FoundTexture {
    const TextureSetting* setting = nullptr;
    std::optional<std::size_t> file{};
};

FoundTexture find_in_level(const scene::Settings& level, std::string_view name) {
    for (auto setting = level.textures.rbegin(); setting != level.textures.rend(); ++setting)
        if (setting->name == name) return {&*setting};
    const std::size_t bracket = name.rfind('[');
    if (!name.ends_with(']')) return {};
    std::size_t element = 0;
    std::from_chars(name.data() + bracket + 1, &name.back(), element);
    for (const TextureSetting& setting : level.textures) {
        if (setting.name != name.substr(0, bracket)) continue;
        if (setting.source.files.size() <= 1) return {&setting};
        if (element < setting.source.files.size()) return {&setting, element};
    }
    return {};
}

/// The setting that wins, which has no name where there is none. One from the command line changes only the
/// picture, and keeps the scene's sampling.
TextureSetting winning_texture(PlanBuilder& builder, const DrawItem& item, const WantedSampler& wanted) {
    std::optional<TextureSetting> option;
    std::optional<TextureSetting> result;
    for (const scene::Settings* level : item.levels) {
        FoundTexture found = find_in_level(*level, wanted.sampler.name);
        if (found.setting == nullptr && !wanted.other_name.empty())
            found = find_in_level(*level, wanted.other_name);
        if (found.setting == nullptr) continue;
        builder.used.insert(found.setting);
        std::optional<TextureSetting>& kept = level == &builder.scene.options ? option : result;
        if (result) continue;
        kept = *found.setting;
        if (found.file) kept->source.files = {found.setting->source.files[*found.file]};
    }
    if (!option) return result.value_or(TextureSetting{"", item.entry.where()});
    if (!result) return *option;
    result->where = {};
    result->kind = option->kind;
    result->target = option->target;
    result->source = {.files = option->source.files,
                      .format = result->source.format,
                      .srgb = result->source.srgb,
                      .mipmaps = result->source.mipmaps || !result->source.further_levels.empty(),
                      .flip = result->source.flip};
    return *result;
}

const TextureSource* base_color_of(const DrawItem& item) {
    if (!item.mesh) return nullptr;
    const std::optional<TextureSource>& color = item.mesh->parts[item.part].base_color;
    return color ? &*color : nullptr;
}

bool is_base_color_name(std::string_view name) {
    const std::string plain = plain_name(name);
    return std::ranges::any_of(std::array{"diffuse", "albedo", "basecolor"},
                               [&](const char* word) { return plain.find(word) != std::string::npos; });
}

[[noreturn]] void refuse_without_samples(const Sampler& sampler, const Location& where) {
    refuse("wrong-sampler", where,
           fmt::format("the sampler '{}' is multisampled, and so reads only a target with samples",
                       sampler.name),
           fmt::format("In a scene file, draw into a target with `samples = 4`, and give the draw "
                       "textures.\"{}\" = \"@TARGET\".",
                       sampler.name));
}

/// Decides what a sampler gets where the scene does not say.
void infer_source(PlanBuilder& builder, const DrawItem& item, const WantedSampler& wanted, bool is_only,
                  TextureSetting& texture) {
    const scene::Description& scene = builder.scene;
    const Sampler& sampler = wanted.sampler;
    if (!scene.supplies && !sampler.multisampled) {
        texture.kind = TextureOrigin::texels;
        texture.source.texels.assign(is_cube(sampler.kind) ? 6 : 1, {0, 0, 0, 1});
        return;
    }
    const auto target = std::ranges::find_if(
        scene.targets.begin() + 1, scene.targets.end(), [&](const scene::TargetEntry& entry) {
            return entry.name == sampler.name || entry.name == wanted.other_name;
        });
    const bool plain_2d =
        sampler.kind == TextureKind::d2 && sampler.scalar == Scalar::real && !sampler.shadow;
    std::string reference = "@checker";
    if (target != scene.targets.end()) {
        reference = "@" + target->name;
    } else if (sampler.multisampled) {
        refuse_without_samples(sampler, sampler.where);
    } else if (base_color_of(item) != nullptr && plain_2d &&
               (is_only || (scene.bare && is_base_color_name(sampler.name)))) {
        reference = "@material";
    } else if (scene.bare || (is_only && item.mesh && item.mesh_owner->mesh_from_option)) {
        builder.warn("missing-texture", sampler.where,
                     fmt::format("the sampler '{}' has no texture, and gets a checkerboard", sampler.name),
                     fmt::format("Give it one with --texture {}=FILE.", sampler.name));
    } else {
        std::string remedy = fmt::format("Give the draw textures.\"{}\" = \"FILE\".", sampler.name);
        if (base_color_of(item) != nullptr && plain_2d)
            remedy += " \"@material\" is the model's base colour.";
        for (const scene::Settings* level : item.levels)
            for (const TextureSetting& other : level->textures)
                if (is_near(other.name, sampler.name) && !builder.used.contains(&other))
                    remedy = fmt::format("Is '{}' meant for it?", other.name);
        refuse("missing-texture", item.entry.where(),
               fmt::format("the sampler '{}' of {} ({}:{}) has no texture", sampler.name, item.entry.name,
                           sampler.where.file.string(), sampler.where.line),
               remedy);
    }
    scene::read_texture_reference(reference, texture);
    if (texture.name.empty())
        note_implied(builder, item, "textures", sampler.name, scene::text_value(reference));
}

void check_material_files(PlanBuilder& builder, const DrawItem& item, const Sampler& sampler) {
    const TextureSource* color = base_color_of(item);
    std::error_code error;
    if (color == nullptr || color->files.empty() || std::filesystem::exists(color->files[0], error)) return;
    builder.files.insert(color->files[0]);
    refuse("missing-file", {item.mesh_owner->mesh->file},
           fmt::format("the material '{}' names a picture, but there is no file {}",
                       item.mesh->parts[item.part].material, color->files[0].string()),
           fmt::format("Put it beside the model, or do without it: --texture {}=@checker.", sampler.name));
}

TextureSource material_source(const DrawItem& item, const TextureSetting& texture) {
    const TextureSource* color = base_color_of(item);
    TextureSource source = color != nullptr ? *color : TextureSource{.texels = {{1, 1, 1, 1}}};
    source.srgb = source.srgb || texture.source.srgb;
    source.mipmaps = texture.source.mipmaps;
    source.format = texture.source.format;
    if (texture.source.flip) source.flip = texture.source.flip;
    return source;
}

[[noreturn]] void refuse_sampling(const TextureSetting& texture, const Sampler& sampler,
                                  std::string_view why) {
    refuse("wrong-sampler", texture.where, fmt::format("the sampler '{}' {}", sampler.name, why));
}

void check_sampling(const TextureSetting& texture, const Sampler& sampler, int levels, bool is_target) {
    const bool exact =
        sampler.scalar != Scalar::real || sampler.multisampled || sampler.kind == TextureKind::buffer;
    const bool has_one_level = (is_target && levels == 1) || sampler.kind == TextureKind::rectangle ||
                               sampler.kind == TextureKind::buffer;
    const auto repeats = [](Wrap wrap) { return wrap == Wrap::repeat || wrap == Wrap::mirrored_repeat; };
    if (exact && (texture.filter == Filter::linear || texture.min_filter == Filter::linear))
        refuse_sampling(texture, sampler, "reads single texels, which cannot be filtered linearly");
    if (has_one_level && texture.asks_for_mipmaps)
        refuse_sampling(texture, sampler,
                        "reads a rectangle, a buffer or a target of one level, which has no mipmaps");
    if (sampler.kind == TextureKind::rectangle && texture.wrap &&
        (repeats((*texture.wrap)[0]) || repeats((*texture.wrap)[1])))
        refuse_sampling(texture, sampler, "reads a rectangle texture, which cannot repeat");
    if (texture.sampling.view.base_level >= levels)
        refuse_sampling(texture, sampler,
                        fmt::format("has base_level {}, and its texture's last level is {}",
                                    texture.sampling.view.base_level, levels - 1));
    if (sampler.kind == TextureKind::buffer && texture.sampling.view.swizzle != TextureView().swizzle)
        refuse_sampling(texture, sampler, "reads a buffer texture, which has no swizzle");
    if (is_target && texture.source.format)
        refuse_sampling(texture, sampler, "reads a target, which has a 'format' of its own");
}

Sampling sampling_for(const TextureSetting& texture, const Sampler& sampler, const TextureShape& shape,
                      int levels, bool is_target) {
    check_sampling(texture, sampler, levels, is_target);
    // Vulkan devices need not filter plain depth.
    const bool exact = sampler.multisampled || sampler.kind == TextureKind::buffer ||
                       (is_depth(shape.format) && !sampler.shadow);
    const Filter usual = exact ? Filter::nearest : Filter::linear;
    Sampling sampling = texture.sampling;
    sampling.filter = texture.filter.value_or(usual);
    if (texture.min_filter.value_or(usual) != sampling.filter)
        sampling.min_filter = texture.min_filter.value_or(usual);
    sampling.wrap.fill(is_target || is_cube(shape.kind) || shape.kind == TextureKind::buffer
                           ? Wrap::clamp_to_edge
                           : Wrap::repeat);
    if (texture.wrap && !(is_cube(shape.kind) && sampling.seamless)) sampling.wrap = *texture.wrap;
    if (sampler.shadow) sampling.compare = texture.compare;
    if (sampling.view.max_level >= levels - 1) sampling.view.max_level = TextureView().max_level;
    return fitted_sampling(sampling, shape);
}

/// OpenGL has one switch for all cubes, and keeps the view in the texture.
void check_bindings_agree(const std::vector<TextureBinding>& bindings, const PlanBuilder& builder,
                          const DrawItem& item) {
    const auto reads_cube = [&](const TextureBinding& binding) {
        return is_cube(shape_of(builder.plan, binding).kind);
    };
    for (const TextureBinding& one : bindings)
        for (const TextureBinding& other : std::span(bindings.data(), &one)) {
            const bool views_differ = std::holds_alternative<std::size_t>(one.source) &&
                                      one.source == other.source && one.sampling.view != other.sampling.view;
            if (views_differ ||
                (one.sampling.seamless != other.sampling.seamless && reads_cube(one) && reads_cube(other)))
                refuse("wrong-sampler", item.entry.where("textures"),
                       fmt::format("the samplers '{}' and '{}' of {} must agree in {}", other.name, one.name,
                                   item.entry.name,
                                   views_differ ? "'swizzle', 'base_level' and 'max_level'" : "'seamless'"));
        }
}

std::string source_in_words(const TextureSource& source) {
    if (source.files.size() > 1)
        return fmt::format("{} and {} more", source.files[0].string(), source.files.size() - 1);
    if (!source.files.empty()) return source.files[0].string();
    return source.texels.empty() ? "a checkerboard" : fmt::format("{} texels", source.texels.size());
}

TextureBinding bind_texture(PlanBuilder& builder, const DrawItem& item, const Sampler& sampler,
                            const TextureSetting& texture, Passes& passes) {
    const bool is_target = texture.kind == TextureOrigin::target || texture.kind == TextureOrigin::previous;
    TextureBinding binding{.name = sampler.name};
    if (is_target) {
        const std::size_t index = passes.sampled(item, texture, sampler);
        const Target& target = builder.plan.targets[index];
        binding.source = index;
        binding.sampling = sampling_for(texture, sampler, target.shape, target.levels, true);
        binding.note = "the target " + target.name;
        return binding;
    }
    if (sampler.multisampled) refuse_without_samples(sampler, texture.where);
    const bool is_material = texture.kind == TextureOrigin::material;
    if (is_material && !item.mesh)
        refuse("missing-texture", texture.where,
               fmt::format("'{}' asks for a material, but {} has no mesh", sampler.name, item.entry.name));
    if (is_material) check_material_files(builder, item, sampler);
    const Location where = is_material ? Location{item.mesh_owner->mesh->file} : texture.where;
    TextureSource source = is_material ? material_source(item, texture) : texture.source;
    if (!texture.srgb_decode) {
        source.srgb = false;
        if (source.format) source.format = without_srgb(*source.format);
    }
    const std::shared_ptr<const Texture> texels =
        builder.assets.texture(source, sampler, where, builder.files);
    binding.source = texels;
    binding.sampling =
        sampling_for(texture, sampler, texels->shape, static_cast<int>(texels->levels.size()), false);
    binding.note = is_material ? "the material's base colour" : source_in_words(texture.source);
    return binding;
}

}  // namespace

std::vector<TextureBinding> bind_textures(PlanBuilder& builder, const DrawItem& item,
                                          const std::vector<WantedSampler>& samplers, Passes& passes) {
    std::vector<TextureSetting> textures;
    textures.reserve(samplers.size());
    for (const WantedSampler& wanted : samplers) textures.push_back(winning_texture(builder, item, wanted));
    const auto read =
        std::ranges::count_if(samplers, [](const WantedSampler& wanted) { return wanted.sampler.read; });

    std::vector<TextureBinding> bindings;
    for (std::size_t i = 0; i < samplers.size(); ++i) {
        if (!samplers[i].sampler.read) continue;
        if (textures[i].kind == TextureOrigin::unset)
            infer_source(builder, item, samplers[i], read == 1, textures[i]);
        bindings.push_back(bind_texture(builder, item, samplers[i].sampler, textures[i], passes));
    }
    check_bindings_agree(bindings, builder, item);
    return bindings;
}

}  // namespace gsplay::planning
