#include "capture/images.hpp"

#include <utility>

#include "capture/texels.hpp"

namespace gsplay::capture {
namespace {

constexpr std::array<std::pair<GLenum, GLenum>, 11> texture_bindings{{
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D},
    {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER},
}};

[[nodiscard]] auto texture_bound(TextureName texture) {
    const GLuint before = bound_texture(texture.kind).name;
    if (before != texture.name) GL(BindTexture)(texture.kind, texture.name);
    return AtEnd([=] {
        if (before != texture.name) GL(BindTexture)(texture.kind, before);
    });
}

/// Before OpenGL 4.5 a texture tells its kind only by refusing the other targets.
GLenum kind_of(Context& context, GLuint name) {
    if (GL(IsTexture)(name) == GL_FALSE) throw CannotHold("a texture that was deleted");
    GLint kind = 0;
    if (context.has(45, "GL_ARB_direct_state_access"))
        GL(GetTextureParameteriv)(name, GL_TEXTURE_TARGET, &kind);
    for (const auto& binding : texture_bindings) {
        if (kind != 0) break;
        const auto bound = texture_bound({binding.first, name});
        if (bound_texture(binding.first).name == name) kind = static_cast<GLint>(binding.first);
    }
    return kind;
}

ObjectKey texture_key(const Recording& recording, TextureName texture) {
    return recording.key_of(texture.name == 0 ? texture.kind : GL_TEXTURE, texture.name);
}

bool has_one_level(GLenum kind) {
    return kind == GL_TEXTURE_RECTANGLE || kind == GL_TEXTURE_2D_MULTISAMPLE;
}

/// Whether the bound texture's level is the next mipmap of the one before it.
bool continues(GLenum kind, int level) {
    const std::optional<Extent> above =
        level > 0 && !has_one_level(kind) ? level_size(kind, level - 1) : std::nullopt;
    if (!above) return false;
    const Extent next = RecordedImage{.kind = kind, .size = *above}.size_of(1);
    return next != *above && level_size(kind, level) == next &&
           level_integer(kind, level, GL_TEXTURE_INTERNAL_FORMAT) ==
               level_integer(kind, level - 1, GL_TEXTURE_INTERNAL_FORMAT);
}

LiveImage& add_image(Recording& recording, const ObjectKey& key, RecordedImage image, LiveImage live) {
    live.image = static_cast<Index>(recording.frame.images.size());
    recording.frame.images.push_back(std::move(image));
    return recording.images.emplace(key, std::move(live))->second;
}

LiveImage* add_texture(Recording& recording, TextureName texture, int level) {
    Context& context = *recording.context;
    if (texture.kind == 0) texture.kind = kind_of(context, texture.name);
    const GLenum kind = texture.kind;
    if (kind == GL_TEXTURE_2D_MULTISAMPLE_ARRAY) throw CannotHold("an array of multisampled textures");
    const auto bound = texture_bound(texture);
    while (continues(kind, level)) --level;
    const std::optional<Extent> size = level_size(kind, level);
    if (!size) return nullptr;

    const StoredFormat stored = texture_format(context, kind, level);
    RecordedImage image{RecordedImage::Role::texture,
                        context.label_of(GL_TEXTURE, texture.name),
                        texture.name,
                        kind,
                        stored.format,
                        *size};
    if (kind == GL_TEXTURE_2D_MULTISAMPLE) {
        image.samples = std::max(level_integer(kind, 0, GL_TEXTURE_SAMPLES), 1);
        image.levels.push_back(recording.keep(read_attachable(context, image, stored)));
    }
    for (int at = 0; kind != GL_TEXTURE_2D_MULTISAMPLE && (at == 0 || continues(kind, level + at)); ++at)
        image.levels.push_back(
            recording.keep(read_level(context, kind, level + at, stored, image.size_of(at))));
    return &add_image(recording, texture_key(recording, texture), std::move(image),
                      {.stored = stored, .first_level = level});
}

Extent size_of(const Region& region) {
    return {region.high[0] - region.low[0], region.high[1] - region.low[1], region.high[2] - region.low[2]};
}

/// Records the uploads since the image's last use as steps. False where it is better read again as a new
/// image.
bool record_uploads(Recording& recording, LiveImage& live) {
    if (live.uploaded.empty()) return true;
    const RecordedImage& image = recording.frame.images[live.image];
    const auto texels_in = [](Extent size) { return std::int64_t{size.width} * size.height * size.depth; };
    std::int64_t changed = 0;
    for (const auto& [level, region] : live.uploaded) changed += texels_in(size_of(region));
    constexpr std::int64_t few_texels = 64 * 64;
    const bool is_mostly_new = changed * 4 >= texels_in(image.size) || texels_in(image.size) <= few_texels;
    if ((is_mostly_new && !live.written) || !is_renderable(image.format) || image.samples > 1 ||
        image.name == 0 || image.kind == GL_TEXTURE_CUBE_MAP_ARRAY ||
        !recording.context->has(45, "GL_ARB_get_texture_sub_image"))
        return false;
    for (const auto& [level, region] : std::exchange(live.uploaded, {})) {
        const Index texels =
            recording.keep(read_region(*recording.context, image.name, level, live.stored, region));
        recording.add(RecordedUpload{{live.image, level - live.first_level, region.low[2]},
                                     region.low[0],
                                     region.low[1],
                                     size_of(region),
                                     texels});
        recording.frame.steps.back().call = "glTexSubImage";
    }
    return true;
}

bool has_level(const Recording& recording, const LiveImage& live, int level) {
    return level >= live.first_level &&
           level - live.first_level < std::ssize(recording.frame.images[live.image].levels);
}

}  // namespace

TextureName bound_texture(GLenum target) {
    if (target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z)
        target = GL_TEXTURE_CUBE_MAP;
    for (const auto& [kind, binding] : texture_bindings)
        if (kind == target) return {kind, static_cast<GLuint>(integer(binding))};
    return {};
}

GLint texture_integer(GLenum kind, GLenum name) {
    GLint value = 0;
    GL(GetTexParameteriv)(kind, name, &value);
    return value;
}

std::pair<int, int> allowed_levels(Context& context, GLenum kind) {
    if (has_one_level(kind)) return {0, 0};
    int first = texture_integer(kind, GL_TEXTURE_BASE_LEVEL);
    int last = texture_integer(kind, GL_TEXTURE_MAX_LEVEL);
    if (context.has(43, "GL_ARB_texture_view"))
        if (const int levels = texture_integer(kind, GL_TEXTURE_IMMUTABLE_LEVELS); levels > 0) {
            first = std::min(first, levels - 1);
            last = std::clamp(last, first, levels - 1);
        }
    return {first, last};
}

int levels_below(const RecordedImage& image, int level) {
    int last = level;
    while (image.size_of(last + 1) != image.size_of(last)) ++last;
    return last - level;
}

LiveImage* use_texture(Recording& recording, TextureName texture, int level) {
    for (auto [at, end] = recording.images.equal_range(texture_key(recording, texture)); at != end; ++at) {
        if (!has_level(recording, at->second, level)) continue;
        if (record_uploads(recording, at->second)) return &at->second;
        recording.images.erase(at);
        break;
    }
    return add_texture(recording, texture, level);
}

LiveImage& use_renderbuffer(Recording& recording, GLuint name) {
    const ObjectKey key = recording.key_of(GL_RENDERBUFFER, name);
    if (const auto known = recording.images.find(key); known != recording.images.end()) return known->second;
    if (GL(IsRenderbuffer)(name) == GL_FALSE) throw CannotHold("a renderbuffer that was deleted");
    const GLuint before = integer(GL_RENDERBUFFER_BINDING);
    GL(BindRenderbuffer)(GL_RENDERBUFFER, name);
    const AtEnd restored([&] { GL(BindRenderbuffer)(GL_RENDERBUFFER, before); });
    const auto ask = [](GLenum property) {
        GLint value = 0;
        GL(GetRenderbufferParameteriv)(GL_RENDERBUFFER, property, &value);
        return value;
    };
    const StoredFormat stored = renderbuffer_format();
    RecordedImage image{RecordedImage::Role::renderbuffer,
                        recording.context->label_of(GL_RENDERBUFFER, name),
                        name,
                        GL_TEXTURE_2D,
                        stored.format,
                        {ask(GL_RENDERBUFFER_WIDTH), ask(GL_RENDERBUFFER_HEIGHT)},
                        std::max(ask(GL_RENDERBUFFER_SAMPLES), 1)};
    image.levels.push_back(recording.keep(read_attachable(*recording.context, image, stored)));
    return add_image(recording, key, std::move(image), {.stored = stored});
}

bool is_written(const Recording& recording, GLenum kind, GLuint name) {
    const auto [first, end] = recording.images.equal_range(recording.key_of(kind, name));
    return std::any_of(first, end, [](const auto& entry) { return entry.second.written; });
}

void forget_texture(Recording& recording, TextureName texture) {
    recording.images.erase(texture_key(recording, texture));
}

void forget_renderbuffer(Recording& recording, GLuint name) {
    recording.images.erase(recording.key_of(GL_RENDERBUFFER, name));
}

void note_upload(Recording& recording, TextureName texture, int level, Region region) {
    for (auto [at, end] = recording.images.equal_range(texture_key(recording, texture)); at != end; ++at) {
        LiveImage& live = at->second;
        if (!has_level(recording, live, level)) continue;
        const Extent size = recording.frame.images[live.image].size_of(level - live.first_level);
        region.high = {std::min(region.high[0], size.width), std::min(region.high[1], size.height),
                       std::min(region.high[2], size.depth)};
        const Extent part = size_of(region);
        if (part.width <= 0 || part.height <= 0 || part.depth <= 0) continue;
        Region& all = live.uploaded.try_emplace(level, region).first->second;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            all.low.at(axis) = std::min(all.low.at(axis), region.low.at(axis));
            all.high.at(axis) = std::max(all.high.at(axis), region.high.at(axis));
        }
    }
}

void note_mipmaps(Recording& recording, TextureName texture) {
    if (!is_written(recording, GL_TEXTURE, texture.name)) return forget_texture(recording, texture);
    if (texture.kind == 0) texture.kind = kind_of(*recording.context, texture.name);
    const auto bound = texture_bound(texture);
    const auto [first, most] = allowed_levels(*recording.context, texture.kind);
    const LiveImage* const live = use_texture(recording, texture, first);
    if (live == nullptr || !live->written) return;
    RecordedImage& image = recording.frame.images[live->image];
    const int base = first - live->first_level;
    const int last = std::min(most - live->first_level, base + levels_below(image, base));
    if (last <= base) return;
    if (std::ssize(image.levels) <= last) image.levels.resize(last + 1, none);
    recording.add(RecordedMipmaps{live->image, base, last});
}

}  // namespace gsplay::capture
