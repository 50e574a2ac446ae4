// Vulkan clears no single channel, and copies nothing into samples, so draws do such work on both APIs. Their
// shaders give the same pixels under every convention.

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "common/scene/planning/step_writer.hpp"

namespace gsplay::planning {
namespace {

constexpr const char* covering_vertex_shader = R"(#version 330 core
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.5, 1.0);
}
)";

/// What stands before "vec4" and "sampler2D".
std::string_view glsl_prefix(Format format) {
    return scalar_of(format) == Scalar::real ? "" : scalar_of(format) == Scalar::integer ? "i" : "u";
}

std::vector<double> storable_color(const scene::ClearColor& color, Format format) {
    if (is_integer(format)) {
        std::array<std::uint8_t, 16> texel{};
        store_texel(format, {color[0], color[1], color[2], color[3]}, texel.data());
        const glm::dvec4 held = load_texel(format, texel.data());
        return {held.x, held.y, held.z, held.w};
    }
    std::array<float, 4> floats{};
    std::ranges::transform(color, floats.begin(), [](double channel) { return static_cast<float>(channel); });
    floats = exact_clear(floats, format);
    return {floats.begin(), floats.end()};
}

}  // namespace

void StepWriter::add_built_in(const std::string& name, const std::string& fragment_code,
                              const std::map<std::string, std::vector<double>>& uniforms,
                              std::vector<TextureBinding> textures, const DrawState& state) {
    std::shared_ptr<const Program>& program = programs_[name];
    if (!program) {
        ProgramSource source{
            {{Stage::vertex, name + "(supplied).vert", covering_vertex_shader},
             {Stage::fragment, name + "(supplied).frag", "#version 330 core\n" + fragment_code}}};
        Diagnostics diagnostics;
        std::optional<ProgramInterface> interface = inspect_(source, diagnostics);
        if (!interface) refuse(device_lacks, where_, fmt::format("the shaders for {} do not compile", name_));
        program = std::make_shared<const Program>(Program{std::move(source), std::move(*interface)});
    }
    Plan& plan = builder_.plan;
    Draw draw{
        .name = name_, .where = where_, .bindings = {program}, .count = 3, .state = state, .built_in = true};
    draw.bindings.textures = std::move(textures);
    for (const Uniform& uniform : program->interface.uniforms) {
        draw.bindings.uniforms.push_back(
            {uniform.name, uniform.type, plan.uniform_words.size(), Origin::supplied});
        for (const double number : uniforms.at(uniform.name))
            plan.uniform_words.push_back(uniform.type.scalar == Scalar::real
                                             ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                                             : static_cast<std::uint32_t>(static_cast<std::int64_t>(number)));
    }
    add(plan.draws.size());
    plan.draws.push_back(std::move(draw));
}

void StepWriter::fill(const scene::ClearColor& color, std::optional<float> depth, const DrawState& state) {
    std::string name = "clear";
    std::string declarations;
    std::string statements;
    std::map<std::string, std::vector<double>> uniforms;
    for (std::size_t slot = 0; slot < pass().colors.size(); ++slot) {
        const Format format = target(pass().colors[slot]).shape.format;
        name += fmt::format("_{}vec4", glsl_prefix(format));
        declarations +=
            fmt::format("uniform {0}vec4 clear_value{1};\nlayout(location = {1}) out {0}vec4 color{1};\n",
                        glsl_prefix(format), slot);
        statements += fmt::format("    color{0} = clear_value{0};\n", slot);
        uniforms[fmt::format("clear_value{}", slot)] = storable_color(color, format);
    }
    if (depth) {
        name += "_depth";
        declarations += "uniform float clear_depth;\n";
        statements += "    gl_FragDepth = clear_depth;\n";
        uniforms["clear_depth"] = {*depth};
    }
    add_built_in(name, fmt::format("{}void main() {{\n{}}}\n", declarations, statements), uniforms, {},
                 state);
}

void StepWriter::draw_from(std::size_t source, const DrawState& state, std::uint32_t bit) {
    const TextureShape shape = target(source).shape;
    const std::string_view prefix = glsl_prefix(shape.format);
    const bool is_row = is_1d(shape.kind);
    const std::string texel = is_row ? "texelFetch(copied, int(gl_FragCoord.x), 0)"
                                     : "texelFetch(copied, ivec2(gl_FragCoord.xy), 0)";
    std::string code = fmt::format("uniform {}sampler{}D copied;\n", prefix, is_row ? 1 : 2);
    std::string name = is_row ? "copy_row_" : "copy_";
    if (bit != 0) {
        name += "stencil";
        code += fmt::format(
            "uniform int stencil_bit;\nvoid main() {{\n"
            "    if ((int({}.r * 255.0 + 0.5) & stencil_bit) == 0) discard;\n}}\n",
            texel);
    } else if (is_depth(shape.format)) {
        name += "depth";
        code += fmt::format("void main() {{\n    gl_FragDepth = {}.r;\n}}\n", texel);
    } else {
        name += fmt::format("{}vec4", prefix);
        code += fmt::format("out {}vec4 color;\nvoid main() {{\n    color = {};\n}}\n", prefix, texel);
    }
    add_built_in(name, code, {{"stencil_bit", {static_cast<double>(bit)}}},
                 {{"copied", source, {.filter = Filter::nearest}, "a working copy"}}, state);
}

}  // namespace gsplay::planning
