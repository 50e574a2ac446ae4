#include "common/scene/bare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/letter_case.hpp"
#include "common/base/text.hpp"

namespace gsplay::scene {
namespace {

using planning::is_supplied;
using planning::Stream;
using planning::Supplied;

/// A shader's name without what says its stage: "fur" for fur.geom, fur.geom.glsl and Fur_geom.glsl.
std::string program_stem(const std::filesystem::path& file) {
    std::string name = lower_case(file.filename().string());
    if (name.ends_with(".glsl")) name.resize(name.size() - 5);
    name.resize(without_shader_word(name).size());
    const std::size_t separator = name.find_last_of("._-");
    return name.substr(0, separator == std::string::npos ? 0 : separator);
}

bool has_stage(const std::vector<ShaderSource>& shaders, Stage stage) {
    return std::ranges::count(shaders, stage, &ShaderSource::stage) > 0;
}

/// The interface does not list built-in variables or layouts, which are only hints here.
bool mentions(const std::vector<ShaderSource>& shaders, Stage stage, std::string_view word) {
    return std::ranges::any_of(shaders, [&](const ShaderSource& shader) {
        return shader.stage == stage && shader.text.find(word) != std::string::npos;
    });
}

bool looks_through_camera(const ProgramInterface& program) {
    return std::ranges::any_of(
        std::array{Supplied::projection, Supplied::view_projection, Supplied::model_view_projection},
        [&](Supplied value) { return planning::takes(program, value); });
}

/// A program with `--set toClip=@projection*view` takes those matrices as much as one that declares them.
ProgramInterface with_matrices_of_options(ProgramInterface program, const SceneOptions& options) {
    for (const std::string_view option : options.sets)
        for (const std::string_view name :
             split(option.substr(std::min(option.find('@'), option.size())), "@*(), \t"))
            program.uniforms.push_back({.name = std::string(name), .type = {Scalar::real, 4, 4}});
    return program;
}

/// Lighting shows nothing on a flat picture.
bool shades_a_surface(const ProgramInterface& program) {
    const StageInterface& first = program.stages.front();
    return first.stage == Stage::fragment && std::ranges::any_of(first.inputs, [](const Varying& input) {
               return input.used && planning::stream_of_varying(input) == Stream::normal;
           });
}

/// The vertices of a flat shape, or else a built-in mesh.
struct FittingShape {
    std::string_view topology{};
    std::vector<glm::dvec2> corners{};
    std::string_view mesh{};
};

FittingShape fitting_patch(const std::vector<ShaderSource>& shaders, bool uses_camera) {
    const bool isolines = mentions(shaders, Stage::tess_evaluation, "isolines");
    if (isolines && !mentions(shaders, Stage::tess_evaluation, "[3]"))
        return {"patches", {{-0.5, -0.5}, {0.5, 0.5}}};
    if (isolines) return {"patches", {{-0.8, -0.5}, {-0.3, 0.6}, {0.3, -0.6}, {0.8, 0.5}}};
    if (mentions(shaders, Stage::tess_evaluation, "quads"))
        return {"patches", {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}};
    if (uses_camera) return {.mesh = "icosphere"};
    return {"patches", {{-0.5, -0.5}, {0.5, -0.5}, {0, 0.5}}};
}

FittingShape fitting_shape(const std::vector<ShaderSource>& shaders, const ProgramInterface& program) {
    const bool uses_camera = looks_through_camera(program);
    if (program.find(Stage::tess_evaluation) != nullptr) return fitting_patch(shaders, uses_camera);
    const bool sprites = program.writes_point_size || mentions(shaders, Stage::fragment, "gl_PointCoord");
    const Primitive input = program.geometry ? program.geometry->input
                            : sprites        ? Primitive::points
                                             : Primitive::triangles;
    if (input == Primitive::points) return {"points", {{-0.5, 0.5}, {0.5, 0.5}, {0.5, -0.5}, {-0.5, -0.5}}};
    if (input == Primitive::lines || input == Primitive::lines_adjacency)
        return {input == Primitive::lines ? "line_strip" : "line_strip_adjacency",
                {{-0.8, -0.5}, {-0.3, 0.6}, {0.3, -0.6}, {0.8, 0.5}}};

    const StageInterface& vertex = program.stages.front();
    const auto wants = [&](Stream stream) {
        return std::ranges::any_of(
            vertex.inputs, [&](const Varying& in) { return planning::stream_for(in, vertex) == stream; });
    };
    if (uses_camera || input == Primitive::triangles_adjacency || (program.geometry && wants(Stream::normal)))
        return {.mesh = "sphere"};
    const bool fills = is_supplied(shaders.front()) || wants(Stream::texcoord) ||
                       planning::takes(program, Supplied::resolution) ||
                       planning::takes(program, Supplied::viewport);
    if (fills && !program.geometry) return {"triangle_strip", {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
    return {"triangles", {{-0.5, -0.5}, {0.5, -0.5}, {0, 0.5}}};
}

Value stream_values(Stream stream, const std::vector<glm::dvec2>& corners) {
    const std::array<std::vector<double>, 4> colors{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}}};
    const double side = 2 * std::abs(corners.front().x);
    Value list = list_value({});
    for (const glm::dvec2 corner : corners) {
        const std::array<std::vector<double>, 6> streams{{{corner.x, corner.y},
                                                          {0, 0, 1},
                                                          {corner.x / side + 0.5, corner.y / side + 0.5},
                                                          {1, 0, 0},
                                                          {0, 1, 0},
                                                          colors.at(list.items.size())}};
        Value& vertex = list.items.emplace_back(list_value({}));
        for (const double number : streams.at(static_cast<std::size_t>(stream)))
            vertex.items.push_back(number_value(number));
    }
    return list;
}

void add_fitting_geometry(const std::vector<ShaderSource>& shaders, const ProgramInterface& program,
                          Value& draw) {
    const FittingShape shape = fitting_shape(shaders, program);
    const StageInterface& vertex = program.stages.front();
    if (!shape.mesh.empty() && !vertex.inputs.empty()) {
        draw.set("mesh", text_value(std::string(shape.mesh)));
        return;
    }
    if (!shape.topology.empty()) draw.set("topology", text_value(std::string(shape.topology)));
    if (shape.topology == "patches")
        draw.set("patch_vertices", number_value(static_cast<double>(shape.corners.size())));
    if (shape.topology == "points" && !program.geometry && !program.writes_point_size)
        draw.set("point_size", number_value(64));
    Value attributes;
    const auto is_position = [&](const Varying& input) {
        return planning::stream_for(input, vertex) == Stream::position;
    };
    for (const Varying& input : vertex.inputs) {
        std::optional<Stream> stream = planning::stream_for(input, vertex);
        const bool is_vector = input.type == ValueType{Scalar::real, input.type.rows} && input.type.rows > 1;
        if (!stream && is_vector && &input == &vertex.inputs.front() &&
            std::ranges::none_of(vertex.inputs, is_position))
            stream = Stream::position;
        if (stream) attributes.set(input.name, stream_values(*stream, shape.corners));
    }
    if (attributes.items.empty())
        draw.set("count",
                 number_value(shape.corners.empty() ? 6 : static_cast<double>(shape.corners.size())));
    else
        draw.set("attributes", std::move(attributes));
}

/// A sky box lies on the far plane, and is a cube that moves with the eye.
void make_sky_box(const ProgramInterface& program, Value& draw) {
    draw.set("mesh", text_value("cube"));
    draw.set("depth_function", text_value("less_equal"));
    Value& uniforms = draw.set("uniforms", {});
    for (const Uniform& uniform : program.uniforms)
        if (const auto supplied = planning::supplied_for(uniform);
            supplied && supplied->value == Supplied::view && uniform.type.columns == 4)
            uniforms.set(uniform.name, text_value("@mat4(mat3(view))"));
}

void point_at(Value& value, const SourceText& source) {
    value.source = &source;
    for (Value& item : value.items) point_at(item, source);
}

std::shared_ptr<const Document> bare_document(const std::vector<ShaderSource>& shaders,
                                              const ProgramInterface& program, const SceneOptions& options) {
    auto document = std::make_shared<Document>();
    document->source.file = std::ranges::find_if_not(shaders, is_supplied)->file;
    Value names = list_value({});
    for (std::size_t i = 0; i < shaders.size(); ++i) names.items.push_back(text_value(std::to_string(i)));
    Value draw;
    draw.set("shaders", std::move(names));
    if (options.mesh.empty())
        add_fitting_geometry(shaders, with_matrices_of_options(program, options), draw);
    else
        draw.set("mesh", text_value("sphere"));
    if (draw.find("mesh") != nullptr && mentions(shaders, Stage::vertex, ".xyww"))
        make_sky_box(program, draw);
    document->root.set("clear", list_value(std::vector(3, number_value(0.1))));
    document->root.set("draw", list_value({std::move(draw)}));
    point_at(document->root, document->source);
    return document;
}

}  // namespace

std::map<Stage, std::filesystem::path> siblings_of(const std::filesystem::path& file) {
    std::vector<std::filesystem::path> candidates;
    std::error_code error;
    const std::filesystem::path folder = file.parent_path();
    for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error), end;
         !error && entry != end; entry.increment(error))
        if (program_stem(entry->path()) == program_stem(file))
            candidates.push_back(folder / entry->path().filename());
    const auto unlikeness = [&](const std::filesystem::path& other) {
        return std::tuple(other.native().size() != file.native().size(), other.stem() != file.stem(), other);
    };
    std::ranges::sort(candidates, {}, unlikeness);
    std::map<Stage, std::filesystem::path> siblings;
    for (const std::filesystem::path& candidate : candidates)
        if (const std::optional<Stage> stage = stage_of(candidate)) siblings.emplace(*stage, candidate);
    return siblings;
}

std::vector<ShaderSource> read_bare_shaders(const std::vector<std::filesystem::path>& named,
                                            const SceneOptions& options, FileSet& files,
                                            Diagnostics& warnings) {
    if (named.empty()) refuse("missing-file", {}, "no shader file is named");
    std::vector<ShaderSource> shaders;
    shaders.reserve(named.size());
    for (const std::filesystem::path& file : named)
        shaders.push_back(read_shader({.file = file}, options.for_shaders(), files, warnings));
    for (const std::filesystem::path& file : named)
        for (const auto& [stage, sibling] : siblings_of(file)) {
            const bool needed = stage == Stage::vertex || stage == Stage::fragment ||
                                (stage == Stage::tess_evaluation && has_stage(shaders, Stage::tess_control));
            if (!has_stage(shaders, stage) && (needed || named.size() == 1))
                shaders.push_back(read_shader({.file = sibling}, options.for_shaders(), files, warnings));
        }
    std::ranges::stable_sort(shaders, {}, &ShaderSource::stage);
    return shaders;
}

std::unique_ptr<Description> describe_bare_shaders(std::vector<ShaderSource> shaders,
                                                   const SceneOptions& options, const Inspect& inspect,
                                                   Diagnostics& diagnostics) {
    const auto inspect_so_far = [&] {
        ProgramSource source{shaders};
        return inspect(source, diagnostics);
    };
    std::optional<ProgramInterface> program = inspect_so_far();
    const std::filesystem::path first = shaders.front().file;
    if (program && !has_stage(shaders, Stage::vertex)) {
        const ProgramInterface given = with_matrices_of_options(*program, options);
        const bool uses_camera =
            !options.mesh.empty() || looks_through_camera(given) || shades_a_surface(given);
        shaders.insert(shaders.begin(),
                       planning::supplied_shader(Stage::vertex, first,
                                                 planning::supplied_vertex_shader(given, uses_camera)));
        program = inspect_so_far();
    }
    if (!program) return nullptr;
    if (!has_stage(shaders, Stage::fragment))
        shaders.push_back(
            planning::supplied_shader(Stage::fragment, first, planning::supplied_fragment_shader(*program)));

    std::size_t next = 0;
    const auto hand_over = [&](const ShaderEntry&, const ShaderOptions&) { return shaders.at(next++); };
    std::unique_ptr<Description> scene =
        describe_scene(bare_document(shaders, *program, options), options, hand_over, diagnostics);
    scene->bare = true;
    return scene;
}

}  // namespace gsplay::scene
