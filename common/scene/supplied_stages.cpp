
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "common/scene/bare.hpp"

namespace gsplay::scene {
namespace {

using planning::Stream;
using planning::Supplied;

std::string_view last_part(const Varying& varying) {
    return std::string_view(varying.name).substr(varying.name.rfind('.') + 1);
}

/// The interface does not name a struct's type, so one cannot be declared again.
bool is_declarable(const Varying& varying) {
    const std::size_t start = !varying.block.empty() && varying.name.starts_with(varying.block + ".")
                                  ? varying.block.size() + 1
                                  : 0;
    return varying.name.find_first_of(".[", start) == std::string::npos;
}

/// How a supplied shader refers to a varying. Its blocks have instance names, to keep clear of its other
/// names.
std::string access_to(const Varying& varying) {
    return varying.block.empty() ? varying.name : fmt::format("the{}.{}", varying.block, last_part(varying));
}

std::string varying_declaration(const Varying& varying, std::string_view direction) {
    const bool linear = varying.where.text.find("noperspective") != std::string::npos;
    const std::string location = varying.location && varying.block.empty()
                                     ? fmt::format("layout(location = {}) ", *varying.location)
                                     : "";
    return fmt::format("{}{}{}{} {};\n", location,
                       varying.flat ? "flat "
                       : linear     ? "noperspective "
                                    : "",
                       direction, name_of(varying.type), last_part(varying));
}

std::string varying_declarations(const std::vector<Varying>& varyings, std::string_view direction) {
    std::string text;
    for (std::size_t i = 0; i < varyings.size(); ++i) {
        const Varying& varying = varyings[i];
        const std::string& block = varying.block;
        if (!block.empty() && (i == 0 || varyings[i - 1].block != block))
            text += fmt::format("{}{} {{\n", direction, block);
        text += block.empty() ? varying_declaration(varying, direction)
                              : "    " + varying_declaration(varying, "");
        if (!block.empty() && (i + 1 == varyings.size() || varyings[i + 1].block != block))
            text += fmt::format("}} the{};\n", block);
    }
    return text;
}

std::string shader_heading(const std::vector<Varying>& varyings) {
    const bool has_locations =
        std::ranges::any_of(varyings, [](const Varying& varying) { return varying.location.has_value(); });
    return has_locations ? "#version 330 core\n#extension GL_ARB_separate_shader_objects : require\n\n"
                         : "#version 330 core\n\n";
}

/// What is left for the vertex shader to apply. A matrix that a later stage takes leaves only those after it.
std::vector<std::string_view> matrices_left(const ProgramInterface& given, bool uses_camera) {
    const auto takes = [&](Supplied value) {
        return given.find(Stage::fragment) != &given.stages.front() && planning::takes(given, value);
    };
    if (!uses_camera || takes(Supplied::model) || takes(Supplied::model_view) ||
        takes(Supplied::model_view_projection))
        return {};
    if (takes(Supplied::view) || takes(Supplied::view_projection)) return {"uModel"};
    if (takes(Supplied::projection)) return {"uView", "uModel"};
    return {"uProjection", "uView", "uModel"};
}

/// A vec4 as a value of the type.
std::string converted(std::string_view vec4, const ValueType& type) {
    const std::string name = name_of({type.scalar, type.rows, type.columns});
    return name == "vec4" ? std::string(vec4) : fmt::format("{}({})", name, type.columns > 1 ? "1.0" : vec4);
}

std::string vertex_value(const Varying& varying, bool in_view_space, std::set<std::string>& inputs) {
    const std::optional<Stream> stream = stream_of_varying(varying);
    if (!stream) return converted("1.0", varying.type);
    const std::string input = stream == Stream::position   ? "aPosition"
                              : stream == Stream::texcoord ? "aTexCoord"
                              : stream == Stream::color    ? "aColor"
                              : stream == Stream::normal   ? "aNormal"
                              : stream == Stream::tangent  ? "aTangent"
                                                           : "aBitangent";
    inputs.insert(input);
    if (stream == Stream::position || stream == Stream::texcoord || stream == Stream::color)
        return converted(input, varying.type);
    const std::string direction = fmt::format("vec4({}.xyz, 0.0)", input);
    return converted(in_view_space ? "uView * uModel * " + direction : direction, varying.type);
}

const Varying* varying_for(const std::vector<Varying>& varyings, Stream stream, int fewest_rows) {
    const auto found = std::ranges::find_if(varyings, [&](const Varying& varying) {
        return varying.used && varying.type.rows >= fewest_rows && stream_of_varying(varying) == stream;
    });
    return found == varyings.end() ? nullptr : &*found;
}

}  // namespace

std::optional<Stream> stream_of_varying(const Varying& varying) {
    if (varying.type.scalar != Scalar::real || varying.type.columns > 1 || varying.type.array_size > 0 ||
        varying.type.rows == 1)
        return std::nullopt;
    if (const std::optional<Stream> stream = planning::stream_named(planning::root_name(varying.name)))
        return stream;
    const std::string name = planning::plain_name(last_part(varying));
    const std::array<std::pair<std::string_view, Stream>, 7> hints{{{"colo", Stream::color},
                                                                    {"tint", Stream::color},
                                                                    {"norm", Stream::normal},
                                                                    {"pos", Stream::position},
                                                                    {"uv", Stream::texcoord},
                                                                    {"tex", Stream::texcoord},
                                                                    {"coord", Stream::texcoord}}};
    for (const auto& [hint, stream] : hints)
        if (name.find(hint) != std::string::npos) return stream;
    return std::nullopt;
}

std::string supplied_vertex_shader(const ProgramInterface& given, bool uses_camera) {
    std::vector<Varying> outputs = given.stages.front().inputs;
    std::erase_if(outputs, [](const Varying& varying) { return !is_declarable(varying); });
    const std::vector<std::string_view> matrices = matrices_left(given, uses_camera);

    std::set<std::string> inputs{"aPosition"};
    std::string body;
    for (const Varying& output : outputs) {
        const std::string value = vertex_value(output, matrices.size() == 2, inputs);
        for (int i = 0; i < output.type.elements(); ++i)
            body += fmt::format("    {}{} = {};\n", access_to(output),
                                output.type.array_size > 0 ? fmt::format("[{}]", i) : "", value);
    }
    std::string text = shader_heading(outputs);
    for (const std::string& input : inputs) text += fmt::format("in vec4 {};\n", input);
    std::string position;
    for (const std::string_view matrix : matrices) {
        text += fmt::format("uniform mat4 {};\n", matrix);
        position += fmt::format("{} * ", matrix);
    }
    return fmt::format("{}{}\nvoid main() {{\n{}    gl_Position = {}aPosition;\n}}\n", text,
                       varying_declarations(outputs, "out "), body, position);
}

std::string supplied_fragment_shader(const ProgramInterface& given) {
    const StageInterface* last = given.last_vertex_stage();
    std::vector<Varying> inputs = last != nullptr ? last->outputs : std::vector<Varying>();
    std::erase_if(inputs, [](const Varying& varying) { return !is_declarable(varying); });

    std::string color = "0.0, 1.0, 0.0";
    const Varying* shown = varying_for(inputs, Stream::color, 3);
    if (shown != nullptr)
        color = access_to(*shown) + ".rgb";
    else if (shown = varying_for(inputs, Stream::normal, 3); shown != nullptr)
        color = fmt::format("normalize({}.xyz) * 0.5 + 0.5", access_to(*shown));
    else if (shown = varying_for(inputs, Stream::texcoord, 2); shown != nullptr)
        color = access_to(*shown) + ".xy, 0.5";

    std::vector<Varying> declared;
    for (const Varying& input : inputs)
        if (&input == shown || (shown != nullptr && !shown->block.empty() && input.block == shown->block)) {
            declared.push_back(input);
            declared.back().flat = input.flat || input.type.scalar != Scalar::real;
        }
    return fmt::format("{}{}out vec4 pixelColor;\n\nvoid main() {{\n    pixelColor = vec4({}, 1.0);\n}}\n",
                       shader_heading(declared), varying_declarations(declared, "in "), color);
}

}  // namespace gsplay::scene
