#include "common/scene/planning/supplied_stages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace gsplay::planning {
namespace {

constexpr std::string_view supplied_mark = "(supplied)";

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

/// The same for an input of a geometry shader, at the vertex `i`.
std::string access_at_vertex(const Varying& varying) {
    return varying.block.empty() ? varying.name + "[i]"
                                 : fmt::format("each{}[i].{}", varying.block, last_part(varying));
}

std::string varying_declaration(const Varying& varying, std::string_view direction, bool per_vertex) {
    const bool linear = varying.where.text.find("noperspective") != std::string::npos;
    const std::string location = varying.location && varying.block.empty()
                                     ? fmt::format("layout(location = {}) ", *varying.location)
                                     : "";
    return fmt::format("{}{}{}{} {}{};\n", location,
                       varying.flat ? "flat "
                       : linear     ? "noperspective "
                                    : "",
                       direction, name_of(varying.type), last_part(varying), per_vertex ? "[]" : "");
}

std::string varying_declarations(const std::vector<Varying>& varyings, std::string_view direction,
                                 bool per_vertex = false) {
    std::string text;
    for (std::size_t i = 0; i < varyings.size(); ++i) {
        const Varying& varying = varyings[i];
        const std::string& block = varying.block;
        if (!block.empty() && (i == 0 || varyings[i - 1].block != block))
            text += fmt::format("{}{} {{\n", direction, block);
        text += block.empty() ? varying_declaration(varying, direction, per_vertex)
                              : "    " + varying_declaration(varying, "", false);
        if (!block.empty() && (i + 1 == varyings.size() || varyings[i + 1].block != block))
            text += per_vertex ? fmt::format("}} each{}[];\n", block) : fmt::format("}} the{};\n", block);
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
std::string from_vec4(std::string_view vec4, const ValueType& type) {
    const std::string name = name_of({type.scalar, type.rows, type.columns});
    return name == "vec4" ? std::string(vec4) : fmt::format("{}({})", name, type.columns > 1 ? "1.0" : vec4);
}

std::string vertex_value(const Varying& varying, bool in_view_space, std::set<std::string>& inputs) {
    const std::optional<Stream> stream = stream_of_varying(varying);
    if (!stream) return from_vec4("1.0", varying.type);
    const std::string input = stream == Stream::position   ? "aPosition"
                              : stream == Stream::texcoord ? "aTexCoord"
                              : stream == Stream::color    ? "aColor"
                              : stream == Stream::normal   ? "aNormal"
                              : stream == Stream::tangent  ? "aTangent"
                                                           : "aBitangent";
    inputs.insert(input);
    if (stream == Stream::position || stream == Stream::texcoord || stream == Stream::color)
        return from_vec4(input, varying.type);
    const std::string direction = fmt::format("vec4({}.xyz, 0.0)", input);
    return from_vec4(in_view_space ? "uView * uModel * " + direction : direction, varying.type);
}

const Varying* varying_for(const std::vector<Varying>& varyings, Stream stream, int fewest_rows) {
    const auto found = std::ranges::find_if(varyings, [&](const Varying& varying) {
        return varying.used && varying.type.rows >= fewest_rows && stream_of_varying(varying) == stream;
    });
    return found == varyings.end() ? nullptr : &*found;
}

/// A matrix's step along the spaces: 0 is the model's, 1 the world's, 2 the eye's and 3 clip space.
struct SpaceChange {
    Supplied matrix;
    int from;
    int to;
};
constexpr std::array<SpaceChange, 6> space_changes{{{Supplied::model_view_projection, 0, 3},
                                                    {Supplied::model_view, 0, 2},
                                                    {Supplied::model, 0, 1},
                                                    {Supplied::view_projection, 1, 3},
                                                    {Supplied::view, 1, 2},
                                                    {Supplied::projection, 2, 3}}};

/// The names of those of the program's matrices that lead on from where `before` leaves a position, in turn.
std::vector<std::string> matrices_after(const ProgramInterface& before, const ProgramInterface& whole) {
    int space = 0;
    for (const SpaceChange& change : space_changes)
        if (takes(before, change.matrix)) space = std::max(space, change.to);
    std::vector<std::string> names;
    for (const SpaceChange& change : space_changes)
        for (const Uniform& uniform : whole.uniforms)
            if (const auto supplied = supplied_for(uniform); supplied && supplied->value == change.matrix &&
                                                             uniform.read && uniform.type.rows == 4 &&
                                                             change.from >= space) {
                names.push_back(uniform.block.empty() ? uniform.name
                                                      : fmt::format("u_{}", supplied_name(change.matrix)));
                space = change.to;
            }
    return names;
}

/// An input of the pass-through that is a scalar or a vector.
std::string as_vec4(const Varying& input) {
    return fmt::format("vec4({}{})", access_at_vertex(input),
                       std::array{", 0, 0, 1", ", 0, 1", ", 1", ""}.at(input.type.rows - 1));
}

bool is_vector(const Varying& varying) {
    return varying.type.array_size == 0 && varying.type.columns == 1;
}

/// Where the stages before leave gl_Position to the geometry shader.
std::string position_among(const std::vector<Varying>& inputs) {
    auto input = std::ranges::find(inputs, std::optional(Stream::position), stream_of_varying);
    if (input == inputs.end())
        input = std::ranges::find_if(
            inputs, [](const Varying& each) { return is_vector(each) && each.type.rows > 1; });
    return input == inputs.end() ? "vec4(0, 0, 0, 1)" : as_vec4(*input);
}

/// What the pass-through gives an output: the input of its name or meaning, or else a value that shows.
std::string passed_value(const Varying& output, const std::vector<Varying>& inputs) {
    std::optional<Stream> stream = stream_of_varying(output);
    // Positions and normals are seldom named otherwise, and colours often are.
    if (!stream && output.type.rows >= 3) stream = Stream::color;
    auto input = std::ranges::find_if(
        inputs, [&](const Varying& each) { return root_name(each.name) == root_name(output.name); });
    if (input == inputs.end() && stream) input = std::ranges::find(inputs, stream, stream_of_varying);
    if (input != inputs.end() && input->type == output.type) return access_at_vertex(*input);
    if (input != inputs.end() && is_vector(*input)) return from_vec4(as_vec4(*input), output.type);
    return from_vec4(stream == Stream::position ? "passedPosition"
                     : stream == Stream::normal ? "vec4(0, 1, 0, 0)"
                     : stream == Stream::color  ? "vec4(1)"
                                                : "vec4(0.5)",
                     output.type);
}

/// The loop over the vertices of a primitive, less the adjacent ones, and the layout that goes with it.
std::pair<std::string_view, std::string_view> loop_and_layout(Primitive input) {
    switch (input) {
        case Primitive::lines: return {"int i = 0; i < 2; ++i", "line_strip, max_vertices = 2"};
        case Primitive::lines_adjacency: return {"int i = 1; i < 3; ++i", "line_strip, max_vertices = 2"};
        case Primitive::triangles: return {"int i = 0; i < 3; ++i", "triangle_strip, max_vertices = 3"};
        case Primitive::triangles_adjacency:
            return {"int i = 0; i < 6; i += 2", "triangle_strip, max_vertices = 3"};
        default: return {"int i = 0; i < 1; ++i", "points, max_vertices = 1"};
    }
}

/// `before` is the program's stages before the geometry stage.
std::string pass_through_shader(const ProgramInterface& before, bool gives_position,
                                const ProgramInterface& whole) {
    std::vector<Varying> inputs = before.last_vertex_stage()->outputs;
    std::erase_if(inputs, [](const Varying& input) {
        return !is_declarable(input) || (input.block.empty() && input.type.array_size > 0);
    });
    const StageInterface* fragment = whole.find(Stage::fragment);
    std::vector<Varying> outputs = fragment != nullptr ? fragment->inputs : std::vector<Varying>();
    std::erase_if(outputs, [](const Varying& output) { return !is_declarable(output); });

    std::string declarations;
    std::string position = "passedPosition";
    for (const std::string& matrix : matrices_after(before, whole)) {
        declarations += fmt::format("uniform mat4 {};\n", matrix);
        position = fmt::format("{} * {}", matrix, position);
    }
    std::string body = fmt::format(
        "        vec4 passedPosition = {};\n        gl_Position = {};\n        gl_PrimitiveID = "
        "gl_PrimitiveIDIn;\n",
        gives_position ? "gl_in[i].gl_Position" : position_among(inputs), position);
    for (const Varying& output : outputs) {
        Varying element = output;
        element.type.array_size = 0;
        for (int i = 0; i < output.type.elements(); ++i)
            body += fmt::format("        {}{} = {};\n", access_to(output),
                                output.type.array_size > 0 ? fmt::format("[{}]", i) : "",
                                passed_value(element, inputs));
    }
    for (int plane = 0; plane < before.clip_distances; ++plane)
        body += fmt::format("        gl_ClipDistance[{0}] = gl_in[i].gl_ClipDistance[{0}];\n", plane);
    const Primitive input = whole.geometry->input;
    // A lone pixel is too small to find.
    if (input == Primitive::points)
        body += fmt::format("        gl_PointSize = {};\n",
                            before.writes_point_size ? "gl_in[i].gl_PointSize" : "4.0");

    std::vector<Varying> all = inputs;
    all.insert(all.end(), outputs.begin(), outputs.end());
    const auto [loop, layout] = loop_and_layout(input);
    return fmt::format(
        "{}layout({}) in;\nlayout({}) out;\n{}{}{}\nvoid main() {{\n    for ({}) {{\n{}"
        "        EmitVertex();\n    }}\n}}\n",
        shader_heading(all), name_of(input), layout, declarations, varying_declarations(inputs, "in ", true),
        varying_declarations(outputs, "out "), loop, body);
}

}  // namespace

ShaderSource supplied_shader(Stage stage, const std::filesystem::path& neighbour, std::string text) {
    const std::string name = fmt::format("{}{}.{}", neighbour.stem().string(), supplied_mark,
                                         stage == Stage::vertex     ? "vert"
                                         : stage == Stage::geometry ? "geom"
                                                                    : "frag");
    return {.stage = stage, .file = neighbour.parent_path() / name, .text = std::move(text)};
}

bool is_supplied(const ShaderSource& shader) {
    return shader.spans.empty() && shader.file.stem().string().ends_with(supplied_mark);
}

ProgramSource with_pass_through(const Program& whole, const Inspect& inspect) {
    ProgramSource before = whole.source;
    std::erase_if(before.shaders, [](const ShaderSource& shader) { return shader.stage >= Stage::geometry; });
    Diagnostics told_already;
    const std::optional<ProgramInterface> given = inspect(before, told_already);
    if (!given) return whole.source;

    const bool gives_position = std::ranges::any_of(before.shaders, [&](const ShaderSource& shader) {
        return shader.stage == given->last_vertex_stage()->stage &&
               shader.text.find("gl_Position") != std::string::npos;
    });
    ProgramSource source = whole.source;
    const std::filesystem::path file =
        std::ranges::find(source.shaders, Stage::geometry, &ShaderSource::stage)->file;
    std::erase_if(source.shaders, [](const ShaderSource& shader) { return shader.stage == Stage::geometry; });
    source.shaders.insert(
        std::ranges::find(source.shaders, Stage::fragment, &ShaderSource::stage),
        supplied_shader(Stage::geometry, file, pass_through_shader(*given, gives_position, whole.interface)));
    return source;
}

std::optional<Stream> stream_of_varying(const Varying& varying) {
    if (varying.type.scalar != Scalar::real || varying.type.columns > 1 || varying.type.array_size > 0 ||
        varying.type.rows == 1)
        return std::nullopt;
    if (const std::optional<Stream> stream = stream_named(root_name(varying.name))) return stream;
    const std::string name = plain_name(last_part(varying));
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

}  // namespace gsplay::planning
