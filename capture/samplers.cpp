#include "capture/samplers.hpp"

#include "capture/buffers.hpp"
#include "capture/images.hpp"
#include "capture/texels.hpp"

namespace gsplay::capture {
namespace {

/// A parameter of the active unit's sampler object, or else of its texture.
class SamplingParameters {
public:
    explicit SamplingParameters(GLenum kind) : kind_(kind) {}

    [[nodiscard]] Enum choice(GLenum name) const {
        return read(GL(GetSamplerParameteriv), GL(GetTexParameteriv), name)[0];
    }
    [[nodiscard]] float number(GLenum name) const {
        return read(GL(GetSamplerParameterfv), GL(GetTexParameterfv), name)[0];
    }
    [[nodiscard]] std::array<double, 4> border(GLenum scalar) const {
        const auto widened = [](auto four) {
            return std::array<double, 4>{1.0 * four[0], 1.0 * four[1], 1.0 * four[2], 1.0 * four[3]};
        };
        constexpr GLenum name = GL_TEXTURE_BORDER_COLOR;
        if (scalar == GL_INT) return widened(read(GL(GetSamplerParameterIiv), GL(GetTexParameterIiv), name));
        if (scalar == GL_UNSIGNED_INT)
            return widened(read(GL(GetSamplerParameterIuiv), GL(GetTexParameterIuiv), name));
        return widened(read(GL(GetSamplerParameterfv), GL(GetTexParameterfv), name));
    }

private:
    template <typename Number>
    std::array<Number, 4> read(void (*of_sampler)(GLuint, GLenum, Number*),
                               void (*of_texture)(GLenum, GLenum, Number*), GLenum name) const {
        std::array<Number, 4> values{};
        if (sampler_ != 0)
            of_sampler(sampler_, name, values.data());
        else
            of_texture(kind_, name, values.data());
        return values;
    }

    GLenum kind_;
    GLuint sampler_ = integer(GL_SAMPLER_BINDING);
};

/// The texture's own swizzle, after what its format implies.
std::array<char, 4> swizzle_of(Context& context, GLenum kind, StoredFormat stored) {
    if (is_depth(stored.format) && context.is_compatibility())
        switch (texture_integer(kind, GL_DEPTH_TEXTURE_MODE)) {
            case GL_LUMINANCE: stored.channels = {'r', 'r', 'r', '1'}; break;
            case GL_INTENSITY: stored.channels = {'r', 'r', 'r', 'r'}; break;
            case GL_ALPHA: stored.channels = {'0', '0', '0', 'r'}; break;
            default: break;
        }
    std::array<GLint, 4> chosen{GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
    if (context.has(33, "GL_ARB_texture_swizzle"))
        GL(GetTexParameteriv)(kind, GL_TEXTURE_SWIZZLE_RGBA, chosen.data());
    std::array<char, 4> swizzle{};
    for (std::size_t at = 0; at < 4; ++at)
        swizzle.at(at) = chosen.at(at) == GL_ZERO  ? '0'
                         : chosen.at(at) == GL_ONE ? '1'
                                                   : stored.channels.at(chosen.at(at) - GL_RED);
    return swizzle;
}

void read_filtering(Context& context, Format format, RecordedSampler& sampler) {
    const SamplingParameters parameters(sampler.kind);
    sampler.min_filter = parameters.choice(GL_TEXTURE_MIN_FILTER);
    sampler.mag_filter = parameters.choice(GL_TEXTURE_MAG_FILTER);
    sampler.wrap = {parameters.choice(GL_TEXTURE_WRAP_S), parameters.choice(GL_TEXTURE_WRAP_T),
                    parameters.choice(GL_TEXTURE_WRAP_R)};
    sampler.border = parameters.border(sampler.scalar);
    sampler.lod_bias = parameters.number(GL_TEXTURE_LOD_BIAS);
    sampler.min_lod = parameters.number(GL_TEXTURE_MIN_LOD);
    sampler.max_lod = parameters.number(GL_TEXTURE_MAX_LOD);
    sampler.compare = parameters.choice(GL_TEXTURE_COMPARE_FUNC);
    if (context.has(46, "GL_EXT_texture_filter_anisotropic"))
        sampler.anisotropy = parameters.number(GL_TEXTURE_MAX_ANISOTROPY);
    if (is_srgb(format) && context.has(100, "GL_EXT_texture_sRGB_decode"))
        sampler.decodes_srgb = parameters.choice(GL_TEXTURE_SRGB_DECODE_EXT) == GL_DECODE_EXT;
    if (has_stencil(format) && sampler.scalar != GL_FLOAT) throw CannotHold("a sampler that reads stencil");
}

Index use_buffer_texture(Recording& recording, TextureName texture) {
    Context& context = *recording.context;
    const auto ask = [](GLenum name) { return level_integer(GL_TEXTURE_BUFFER, 0, name); };
    const GLuint buffer = ask(GL_TEXTURE_BUFFER_DATA_STORE_BINDING);
    const bool has_range = context.has(43, "GL_ARB_texture_buffer_range");
    std::string bytes = read_buffer(buffer, has_range ? ask(GL_TEXTURE_BUFFER_OFFSET) : 0,
                                    has_range ? ask(GL_TEXTURE_BUFFER_SIZE) : buffer_size(buffer));
    if (bytes.empty()) return none;
    const std::optional<Format> format = format_from_gl(ask(GL_TEXTURE_INTERNAL_FORMAT));
    if (!format) throw CannotHold("a buffer texture with a format of the compatibility profile");
    const std::size_t texels = bytes.size() / texel_bytes(*format);
    if (texels == 0) return none;
    bytes.resize(texels * texel_bytes(*format));
    recording.frame.images.push_back({RecordedImage::Role::texture,
                                      context.label_of(GL_TEXTURE, texture.name),
                                      texture.name,
                                      texture.kind,
                                      *format,
                                      {static_cast<int>(texels)},
                                      1,
                                      {recording.keep(std::move(bytes))}});
    return static_cast<Index>(recording.frame.images.size() - 1);
}

/// Of the active unit.
RecordedSampler read_sampler(Recording& recording, const ProgramAccess::Sampler& declared) {
    Context& context = *recording.context;
    RecordedSampler sampler{none, declared.kind, declared.scalar, declared.shadow};
    const TextureName texture = bound_texture(declared.kind);
    if (texture.kind == GL_TEXTURE_BUFFER) {
        sampler.image = use_buffer_texture(recording, texture);
        return sampler;
    }
    const auto [first, most] = allowed_levels(context, texture.kind);
    const LiveImage* const live = use_texture(recording, texture, first);
    if (live == nullptr) return sampler;
    const RecordedImage& image = recording.frame.images[live->image];
    sampler.swizzle = swizzle_of(context, texture.kind, live->stored);
    sampler.base_level = first - live->first_level;
    sampler.max_level =
        std::min(most - live->first_level, sampler.base_level + levels_below(image, sampler.base_level));
    if (texture.kind != GL_TEXTURE_2D_MULTISAMPLE) {
        read_filtering(context, image.format, sampler);
        const int last = static_cast<int>(image.levels.size()) - 1;
        const bool mipmapped = sampler.min_filter != GL_NEAREST && sampler.min_filter != GL_LINEAR;
        const bool filters =
            sampler.mag_filter != GL_NEAREST ||
            (sampler.min_filter != GL_NEAREST && sampler.min_filter != GL_NEAREST_MIPMAP_NEAREST);
        if ((mipmapped && (sampler.max_level > last || most < first)) ||
            (is_integer(image.format) && filters))
            return {none, declared.kind, declared.scalar, declared.shadow};
        sampler.max_level = std::clamp(sampler.max_level, sampler.base_level, last);
    }
    sampler.image = live->image;
    return sampler;
}

}  // namespace

void read_samplers(Recording& recording, const ProgramAccess& access, RecordedDraw& draw) {
    if (access.samplers.empty()) return;
    const GLuint program = integer(GL_CURRENT_PROGRAM);
    const GLenum active = integer(GL_ACTIVE_TEXTURE);
    const AtEnd restored([&] { GL(ActiveTexture)(active); });
    for (const ProgramAccess::Sampler& declared : access.samplers) {
        GLint unit = 0;
        if (declared.location >= 0) GL(GetUniformiv)(program, declared.location, &unit);
        GL(ActiveTexture)(GL_TEXTURE0 + unit);
        draw.samplers.push_back(read_sampler(recording, declared));
    }
}

}  // namespace gsplay::capture
