// Neither API copies a multisampled image to memory, and OpenGL 3.3 cannot sample stencil. So both are first
// drawn into a plain target, by a plan of a few passes that runs on top of the scene's.
#include "tools/compare/readback.hpp"

#include <fmt/core.h>

#include "common/image/pixels.hpp"

namespace gsplay {
namespace {

/// Each point fills the layer of its instance, and hands on its own number.
constexpr const char* filling_vertex_shader = R"(#version 330 core
flat out ivec2 point;
void main() {
    point = ivec2(gl_VertexID, gl_InstanceID);
    gl_Position = vec4(0.0);
})";
constexpr const char* filling_geometry_shader = R"(#version 330 core
layout(points) in;
layout(triangle_strip, max_vertices = 3) out;
flat in ivec2 point[];
flat out ivec2 vertex_and_layer;
void main() {
    for (int corner = 0; corner < 3; ++corner) {
        vertex_and_layer = point[0];
        gl_Layer = point[0].y;
        gl_Position = vec4(corner == 1 ? 3.0 : -1.0, corner == 2 ? 3.0 : -1.0, 0.0, 1.0);
        EmitVertex();
    }
})";

Draw filling_draw(Session& session, const std::string& fragment_code, int layers) {
    const ProgramSource source{{{Stage::vertex, "readback.vert", filling_vertex_shader},
                                {Stage::geometry, "readback.geom", filling_geometry_shader},
                                {Stage::fragment, "readback.frag",
                                 "#version 330 core\nflat in ivec2 vertex_and_layer;\n" + fragment_code}}};
    Diagnostics none;
    return {.name = "the readback",
            .bindings = {std::make_shared<Program>(
                Program{source, session.compiler().inspect(source, none).value()})},
            .topology = Topology::points,
            .count = 1,
            .instances = static_cast<std::uint32_t>(layers)};
}

/// Adds a target, which becomes the plan's screen, and a pass into it.
Pass& add_readback_pass(Plan& plan, Target target) {
    plan.screen = plan.targets.size();
    plan.targets.push_back(std::move(target));
    return std::get<Pass>(plan.steps.emplace_back(
        Pass{.name = "readback", .colors = {plan.screen}, .clear_color = {{0, 0, 0, 0}}}));
}

/// Goes on from the screen's stencil: one draw for each bit adds the bit's value where it is set.
void draw_stencil_as_colour(Session& session, Plan& plan) {
    const std::size_t source = plan.screen;
    Target colour = plan.targets[source];
    colour.shape.format = Format::rgba8;
    Draw draw = filling_draw(
        session, "out vec4 color;\nvoid main() { color = vec4(float(vertex_and_layer.x) / 255.0); }",
        colour.shape.layers);
    draw.state.blend = Blend{.destination = BlendFactor::one};
    Pass& pass = add_readback_pass(plan, colour);
    pass.depth = source;
    for (std::uint32_t bit = 1; bit < 256; bit *= 2) {
        const StencilFace face{.test = Comparison::equal, .reference = bit, .read_mask = bit};
        draw.state.stencil = Stencil{face, face};
        draw.first = bit;
        pass.draws.push_back(plan.draws.size());
        plan.draws.push_back(draw);
    }
}

/// Goes on from the screen's samples: each becomes a layer.
void draw_samples_as_layers(Session& session, Plan& plan) {
    Target layers{"samples", plan.targets[plan.screen].shape};
    layers.shape.kind = TextureKind::d2_array;
    layers.shape.layers = plan.targets[plan.screen].samples;
    if (is_depth(layers.shape.format)) layers.shape.format = Format::r32f;
    const Scalar scalar = scalar_of(layers.shape.format);
    Draw draw = filling_draw(
        session,
        fmt::format(
            "uniform {0}sampler2DMS image;\nout {0}vec4 color;\n"
            "void main() {{ color = texelFetch(image, ivec2(gl_FragCoord.xy), vertex_and_layer.y); }}",
            scalar == Scalar::real      ? ""
            : scalar == Scalar::integer ? "i"
                                        : "u"),
        layers.shape.layers);
    draw.bindings.textures = {{"image", plan.screen, {.filter = Filter::nearest}}};
    add_readback_pass(plan, layers).draws = {plan.draws.size()};
    plan.draws.push_back(std::move(draw));
}

/// Goes on from one of the screen's levels.
void copy_level(Plan& plan, int level) {
    const TextureShape shape = plan.targets[plan.screen].shape;
    plan.steps.emplace_back(Copy{plan.screen, plan.targets.size(),
                                 CopiedPart{whole_region(shape, level), whole_region(shape.level(level))}});
    plan.screen = plan.targets.size();
    plan.targets.push_back({"level", shape.level(level)});
}

Image read_through_draws(Session& session, Api api, const Plan& loaded, const ComparedImage& image) {
    auto plan = std::make_shared<Plan>(Plan{.targets = loaded.targets, .screen = image.target});
    if (loaded.targets[image.target].levels > 1) copy_level(*plan, image.level);
    if (image.stencil) draw_stencil_as_colour(session, *plan);
    if (loaded.targets[image.target].samples > 1) draw_samples_as_layers(session, *plan);
    Image drawn = session.require(api).draw_on_top(plan);
    if (image.stencil) drawn = converted(drawn.view(), 1, ChannelType::u8);
    return drawn;
}

}  // namespace

FrameOutput read_output(Session& session, Api api, const Plan& plan, const ComparedImages& images,
                        std::optional<ImageView> screen) {
    FrameOutput output;
    for (const ComparedImage& image : images)
        output.images.push_back(image.target == plan.screen && screen ? Image(*screen)
                                : image.stencil || image.level > 0 || plan.targets[image.target].samples > 1
                                    ? read_through_draws(session, api, plan, image)
                                    : session.read(api, image.target));
    for (std::size_t buffer = 0; buffer < plan.buffers.size(); ++buffer)
        output.captures.push_back(session.require(api).read_buffer(buffer));
    return output;
}

}  // namespace gsplay
