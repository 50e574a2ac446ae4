#include "glsl/lower/lower.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "common/plan/primitives.hpp"
#include "glsl/lower/linking.hpp"
#include "glsl/lower/route_shaders.hpp"
#include "glsl/lower/stage_functions.hpp"
#include "glsl/passes/passes.hpp"
#include "glsl/spirv/slots.hpp"
#include "glsl/spirv/unit.hpp"
#include "glsl/trace/log_layout.hpp"

namespace gsplay::glsl {
namespace {

/// A warp or a wave, and within every device's limit.
constexpr std::uint32_t most_runs_per_mesh = 32;

std::optional<Spirv> stage_module(const Compiled& program, Stage stage) {
    const auto found = std::ranges::find(program.modules, stage, &Module::stage);
    if (found == program.modules.end()) return std::nullopt;
    return Spirv(found->spirv, model_of(stage));
}

/// What only a geometry stage, or transform feedback, asks of a device.
void drop_geometry_capabilities(Spirv& module) {
    for (const spv::Capability capability :
         {spv::CapabilityGeometry, spv::CapabilityGeometryPointSize, spv::CapabilityGeometryStreams,
          spv::CapabilityTransformFeedback, spv::CapabilityMultiViewport, spv::CapabilityShaderLayer,
          spv::CapabilityShaderViewportIndex, spv::CapabilityShaderViewportIndexLayerEXT})
        std::erase(module.capabilities, capability);
}

/// A statement for each attribute, which completes it to (0, 0, 0, 1).
std::string pulling_statements(const std::vector<PulledAttribute>& attributes) {
    std::string text;
    for (const PulledAttribute& attribute : attributes) {
        std::array<std::string, 4> words{"0", "0", "0", attribute.integer ? "1" : "floatBitsToUint(1.0)"};
        for (std::uint32_t i = 0; i < attribute.components; ++i)
            words.at(i) = fmt::format("{}_words[batch.starts[{}] + {} * {} + {}]",
                                      attribute.from_feedback ? "feedback" : "attribute", attribute.array,
                                      attribute.per_instance ? "instance" : "index", attribute.stride,
                                      attribute.offset + i);
        text += fmt::format("attributes[{}] = uvec4({}); ", attribute.location, fmt::join(words, ", "));
    }
    return text;
}

/// The indices of the strips' primitives, as `strip_vertex` of the routes' GLSL gives them.
std::vector<std::uint32_t> index_pattern(const Strips& strips, bool first_vertex_provokes) {
    std::vector<std::uint32_t> pattern;
    for (std::uint32_t start = 0; const std::uint32_t length : strips.lengths) {
        for (std::uint32_t n = 0; n + strips.corners <= length; ++n) {
            for (std::uint32_t corner = 0; corner < strips.corners; ++corner)
                pattern.push_back(start + n + corner);
            if (strips.corners < 3 || n % 2 == 0) continue;
            const auto turned = pattern.end() - (first_vertex_provokes ? 2 : 3);
            std::iter_swap(turned, turned + 1);
        }
        start += length;
    }
    return pattern;
}

class ProgramLowering {
public:
    ProgramLowering(const Compiled& program, const Lowering& how)
        : program_(program),
          how_(how),
          vertex_(stage_module(program, Stage::vertex).value()),
          geometry_(stage_module(program, Stage::geometry)),
          fragment_(stage_module(program, Stage::fragment)),
          inputs_(words_written_by(vertex_)),
          outputs_(words_written_by(last_stage())) {
        drop_geometry_capabilities(vertex_);
        if (geometry_) drop_geometry_capabilities(*geometry_);
        lowered_.program = program;
        lowered_.program.modules.clear();
        lowered_.program.inputs.clear();
        lowered_.program.capabilities.clear();
        for (const BlockLayout& block : program.blocks) lowered_.set = std::max(lowered_.set, block.set + 1);
        for (const SamplerLayout& sampler : program.samplers)
            lowered_.set = std::max(lowered_.set, sampler.set + 1);
        for (const StorageLayout& block : program.storage)
            lowered_.set = std::max(lowered_.set, block.set + 1);
        if (program.log) lowered_.set = std::max(lowered_.set, program.log->set + 1);
        if (geometry_) lowered_.input_components = program.modules.at(1).input_components;
        describe_runs();
        describe_primitive_values();
        describe_destination();
    }

    Lowered finish() {
        if (std::ranges::any_of(program_.blocks, &BlockLayout::push_constant))
            refuse_route("the port has push constants, and the route needs them for itself");
        switch (how_.via) {
            case Via::vertex: lower_to_vertex(); break;
            case Via::mesh: lower_to_mesh(); break;
            default: lower_to_compute();
        }
        if (fragment_) {
            Module& module = lowered_.program.modules.emplace_back(program_.modules.back());
            module.spirv = checked_words(*fragment_);
        }
        return std::move(lowered_);
    }

private:
    [[nodiscard]] const Spirv& last_stage() const { return geometry_ ? *geometry_ : vertex_; }

    [[noreturn]] void refuse_route(const std::string& cause) const {
        refuse(device_lacks, {},
               fmt::format("the {} route cannot run this program: {}", name_of(how_.via), cause),
               how_.via == Via::mesh ? "Try --via compute." : "");
    }

    template <typename Value>
    void define(std::string_view name, const Value& value) {
        macros_ += fmt::format("#define {} {}\n", name, value);
    }

    void describe_runs() {
        const auto corners = static_cast<std::uint32_t>(vertices_of(how_.input));
        const std::uint32_t passed_on = corners > 3 ? corners / 2 : corners;
        lowered_.strips = geometry_ ? strips_of(*geometry_) : Strips{passed_on, passed_on, {passed_on}, true};
        if (geometry_) lowered_.invocations = geometry_->mode_number(spv::ExecutionModeInvocations, 1);
        std::uint32_t arrays = 1;
        for (const PulledAttribute& attribute : how_.attributes) {
            arrays = std::max(arrays, attribute.array + 1);
            locations_ = std::max(locations_, attribute.location + 1);
        }
        lowered_.pushed_bytes = sizeof(Batch) + arrays * 4;
        define("SET", lowered_.set);
        define("ARRAYS", arrays);
        define("LOCATIONS", locations_);
        define("PULL_ATTRIBUTES", pulling_statements(how_.attributes));
        define("INDEXED", int{how_.indexed});
        define("INSTANCED", how_.instanced);
        define("COUNTED_STRIDE", how_.counted_stride);
        define("IN_CORNERS", corners);
        define("IN_VECTORS", inputs_.vectors());
        define("INVOCATIONS", lowered_.invocations);
        define("OUT_CORNERS", lowered_.strips.corners);
        define("MOST_VERTICES", std::max(lowered_.strips.vertices, 1U));
        define("MOST_PRIMITIVES", std::max(lowered_.strips.primitives(), 1U));
        define("FIRST_PROVOKES", how_.first_vertex_provokes);
    }

    /// What the fragment shader may ask about a primitive.
    void describe_primitive_values() {
        const std::uint32_t first_location = locations_used(slots_of(last_stage(), spv::StorageClassOutput));
        std::string flat_outputs;
        std::vector<spv::BuiltIn> read;
        if (fragment_) {
            read = read_primitive_values_as_varyings(*fragment_, first_location);
            drop_geometry_capabilities(*fragment_);
        }
        for (output_locations_ = first_location; const spv::BuiltIn which : read) {
            if (which == spv::BuiltInPrimitiveId && !geometry_)
                define("PRIMITIVE_ID_WORD",
                       outputs_.places.try_emplace({which}, outputs_.places.size()).first->second);
            const auto place = outputs_.places.find({which});
            flat_outputs += fmt::format(
                "FLAT_OUTPUT({0}, flat{0}, {1}) ", output_locations_++,
                place == outputs_.places.end() ? "0" : fmt::format("WORD(vertex, {})", place->second));
            lowered_.program.has_flat_varyings |= geometry_.has_value();
        }
        define("FLAT_OUTPUTS", flat_outputs);
        define("VECTORS", outputs_.vectors());
    }

    /// The layer and the viewport of each primitive.
    void describe_destination() {
        const auto way_of = [&](spv::BuiltIn which, Layering wanted, std::string_view name) {
            const auto place = outputs_.places.find({which});
            const Layering way = place != outputs_.places.end() ? wanted : Layering::none;
            define(fmt::format("{}_WORD", name), way != Layering::none ? place->second : 0);
            define(fmt::format("{}_WRITTEN", name), int{way == Layering::written});
            return way;
        };
        const Layering layer = way_of(spv::BuiltInLayer, how_.layering, "LAYER");
        const Layering viewport = way_of(spv::BuiltInViewportIndex, how_.viewporting, "VIEWPORT");
        lowered_.one_layer_at_a_time = layer == Layering::one_at_a_time;
        lowered_.one_viewport_at_a_time = viewport == Layering::one_at_a_time;
        lowered_.writes_viewport = viewport == Layering::written;
        define("PICKS_PRIMITIVES", int{lowered_.picks_primitives()});
        define("DESTINATION(words, start)",
               fmt::format("(min(WORD(words, (start) + LAYER_WORD), {}u) | "
                           "min(WORD(words, (start) + VIEWPORT_WORD), {}u) << 16)",
                           lowered_.one_layer_at_a_time ? 0xffff : 0,
                           lowered_.one_viewport_at_a_time ? how_.viewports - 1 : 0));
    }

    [[nodiscard]] std::vector<Spirv> user_functions() const {
        std::vector<Spirv> functions{vertex_function(vertex_, locations_)};
        if (geometry_) functions.push_back(geometry_function(*geometry_, inputs_, how_.via == Via::vertex));
        return functions;
    }

    std::vector<std::uint32_t> checked_words(const Spirv& module) {
        for (const auto capability : module.capabilities)
            if (std::ranges::count(lowered_.program.capabilities, capability) == 0)
                lowered_.program.capabilities.push_back(static_cast<spv::Capability>(capability));
        std::vector<std::uint32_t> words = module.words();
        if (const auto fault = validation_fault(words))
            refuse_route("it does not become valid SPIR-V: " + *fault);
        return words;
    }

    Module build(Stage stage, std::initializer_list<std::string_view> parts,
                 const std::vector<Spirv>& functions) {
        const std::string text =
            fmt::format("#version 450\n#extension GL_EXT_control_flow_attributes : require\n{}{}{}{}",
                        stage == Stage::mesh ? "#extension GL_EXT_mesh_shader : require\n"
                                             : "#extension GL_ARB_shader_viewport_layer_array : enable\n",
                        macros_, route_shaders::shared, fmt::join(parts, ""));
        Spirv module = link_modules(Spirv(compile_own(stage, text), model_of(stage)), functions);
        use_layer_extension(module);
        return {.stage = stage, .spirv = checked_words(module)};
    }

    /// The last shader before the rasteriser.
    void build_drawing(Stage stage, std::initializer_list<std::string_view> parts,
                       std::vector<Spirv> functions, std::uint32_t mesh_vertices = 0) {
        functions.push_back(output_function(last_stage(), mesh_vertices, outputs_));
        const Module& replaced = program_.modules.at(geometry_ ? 1 : 0);
        lowered_.program.modules.push_back(build(stage, parts, functions));
        lowered_.program.modules.back().output_components = replaced.output_components;
    }

    void lower_to_vertex() {
        const Strips& strips = lowered_.strips;
        // A vertex that primitives share cannot leave out just one of them.
        const bool shared = !strips.lengths.empty() && !lowered_.picks_primitives();
        if (shared) {
            lowered_.pattern = index_pattern(strips, how_.first_vertex_provokes);
        } else {
            lowered_.pattern.resize(strips.primitives() * strips.corners);
            std::iota(lowered_.pattern.begin(), lowered_.pattern.end(), 0);
        }
        lowered_.vertices_per_run =
            shared ? strips.vertices : static_cast<std::uint32_t>(lowered_.pattern.size());
        define("SHARED_VERTICES", int{shared});
        define("VERTICES_PER_RUN", std::max(lowered_.vertices_per_run, 1U));
        build_drawing(Stage::vertex, {route_shaders::running, route_shaders::drawing, route_shaders::vertex},
                      user_functions());
    }

    void lower_to_compute() {
        lowered_.vertex_bytes = outputs_.vectors() * 16;
        define("WORKGROUP", runs_in_workgroup);
        define("MOST_WORKGROUPS", most_workgroups);
        define("FIRST_SUM_WORD", first_sum_word);
        define("CAPTURED_WORDS", outputs_.captured.size());
        define("CAPTURED_PLACES", fmt::format("{}", fmt::join(outputs_.captured, ", ")));
        constexpr std::string_view writable = "#define ACCESS\n";
        using namespace route_shaders;
        lowered_.program.modules = {
            build(Stage::compute, {writable, compute_buffers, running, compute_store}, user_functions()),
            build(Stage::compute, {writable, compute_buffers, compute_gather}, {})};
        build_drawing(Stage::vertex, {"#define ACCESS readonly\n", compute_buffers, drawing, compute_draw},
                      {});
    }

    void lower_to_mesh() {
        const MeshLimits& limits = how_.mesh_limits;
        const std::uint32_t vertices = std::max(lowered_.strips.vertices, 1U);
        const std::uint32_t primitives = std::max(lowered_.strips.primitives(), 1U);
        // Vulkan counts 16 bytes for each location, and for each four words of a built-in.
        std::set<Word> locations;
        for (const auto& [word, place] : outputs_.places)
            if (word.built_in != spv::BuiltInMax) locations.insert({word.built_in, word.number / 4});
        const auto bytes = [&](std::uint32_t runs) {
            const std::uint32_t held =
                (runs * vertices + limits.granularity - 1) / limits.granularity * limits.granularity;
            return held * 16 * (locations.size() + output_locations_);
        };
        std::uint32_t runs =
            std::min({most_runs_per_mesh, limits.vertices / vertices, limits.primitives / primitives});
        if (runs == 0)
            refuse_route(fmt::format("it may emit {} vertices, and the device's maxMeshOutputVertices is {}",
                                     vertices, limits.vertices));
        while (runs > 0 && bytes(runs) > limits.output_bytes) --runs;
        if (runs == 0)
            refuse_route(fmt::format("it may emit {} bytes, and the device's maxMeshOutputMemorySize is {}",
                                     bytes(1), limits.output_bytes));
        lowered_.runs_per_mesh = runs;
        define("RUNS", runs);
        define("ALWAYS_ALL", int{lowered_.strips.always_all});
        define("OUT_PRIMITIVE", std::array{"points", "lines", "triangles"}.at(lowered_.strips.corners - 1));
        build_drawing(Stage::mesh, {route_shaders::running, route_shaders::mesh}, user_functions(),
                      runs * vertices);
    }

    const Compiled& program_;
    const Lowering& how_;
    Spirv vertex_;
    std::optional<Spirv> geometry_;
    std::optional<Spirv> fragment_;
    VertexWords inputs_;
    VertexWords outputs_;
    std::uint32_t locations_ = 1;
    std::uint32_t output_locations_ = 0;
    std::string macros_;
    Lowered lowered_;
};

}  // namespace

Lowered lower(const Compiled& program, const Lowering& how) {
    return ProgramLowering(program, how).finish();
}

}  // namespace gsplay::glsl
