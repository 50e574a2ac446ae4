#include "tools/port/pipeline_state.hpp"

#include <algorithm>

#include "common/plan/primitives.hpp"
#include "tools/inspect/experiment.hpp"

namespace gsplay::inspection {
namespace {

/// `names` go in the order of the enumeration.
template <typename Enum>
std::string constant(std::string_view prefix, Enum value, std::initializer_list<const char*> names) {
    return std::string(prefix) + names.begin()[static_cast<std::size_t>(value)];
}

std::string constant(Comparison value) {
    return constant(
        "VK_COMPARE_OP_", value,
        {"NEVER", "LESS", "EQUAL", "LESS_OR_EQUAL", "GREATER", "NOT_EQUAL", "GREATER_OR_EQUAL", "ALWAYS"});
}

std::string constant(StencilOp value) {
    return constant("VK_STENCIL_OP_", value,
                    {"KEEP", "ZERO", "REPLACE", "INCREMENT_AND_CLAMP", "DECREMENT_AND_CLAMP", "INVERT",
                     "INCREMENT_AND_WRAP", "DECREMENT_AND_WRAP"});
}

std::string constant(BlendFactor value) {
    return constant("VK_BLEND_FACTOR_", value,
                    {"ZERO", "ONE", "SRC_COLOR", "ONE_MINUS_SRC_COLOR", "DST_COLOR", "ONE_MINUS_DST_COLOR",
                     "SRC_ALPHA", "ONE_MINUS_SRC_ALPHA", "DST_ALPHA", "ONE_MINUS_DST_ALPHA"});
}

std::string constant(Topology value) {
    return constant("VK_PRIMITIVE_TOPOLOGY_", value,
                    {"POINT_LIST", "LINE_LIST", "LINE_STRIP", "LINE_STRIP", "TRIANGLE_LIST", "TRIANGLE_STRIP",
                     "TRIANGLE_FAN", "LINE_LIST_WITH_ADJACENCY", "LINE_STRIP_WITH_ADJACENCY",
                     "TRIANGLE_LIST_WITH_ADJACENCY", "TRIANGLE_STRIP_WITH_ADJACENCY", "PATCH_LIST"});
}

Json input_assembly_state(const Draw& draw, bool lists_only) {
    const Topology list = list_topology(draw.topology);
    const Topology topology = lists_only ? list : draw.topology;
    Json state{{"topology", constant(topology)},
               {"primitiveRestartEnable", draw.restart && topology != list}};
    if (topology != draw.topology)
        state["note"] = "Expand the indices to a list in OpenGL's order, or a driver may rotate gl_in.";
    else if (topology == Topology::line_loop)
        state["note"] = "Vulkan has no line loop: repeat the first index at the end.";
    return state;
}

Json stencil_face_state(const StencilFace& face) {
    return {{"failOp", constant(face.fail)},
            {"passOp", constant(face.pass)},
            {"depthFailOp", constant(face.depth_fail)},
            {"compareOp", constant(face.test)},
            {"compareMask", face.read_mask},
            {"writeMask", face.write_mask},
            {"reference", face.reference}};
}

Json depth_stencil_state(const DrawState& state) {
    Json json{{"depthTestEnable", state.depth_test},
              {"depthWriteEnable", state.depth_test && state.depth_write},
              {"depthCompareOp", constant(state.depth_function)},
              {"stencilTestEnable", state.stencil.has_value()}};
    if (state.stencil) {
        json["front"] = stencil_face_state(state.stencil->front);
        json["back"] = stencil_face_state(state.stencil->back);
    }
    return json;
}

Json blend_state(const DrawState& state) {
    std::string mask;
    for (std::size_t channel = 0; channel < state.color_mask.size(); ++channel)
        if (state.color_mask[channel]) mask += "RGBA"[channel];
    Json json{{"colorWriteMask", mask}, {"blendEnable", state.blend.has_value()}};
    if (!state.blend) return json;
    const Blend& blend = *state.blend;
    const std::string op =
        constant("VK_BLEND_OP_", blend.op, {"ADD", "SUBTRACT", "REVERSE_SUBTRACT", "MIN", "MAX"});
    json.update({{"srcColorBlendFactor", constant(blend.source)},
                 {"dstColorBlendFactor", constant(blend.destination)},
                 {"colorBlendOp", op},
                 {"srcAlphaBlendFactor", constant(blend.source_alpha)},
                 {"dstAlphaBlendFactor", constant(blend.destination_alpha)},
                 {"alphaBlendOp", op}});
    return json;
}

Json rasterization_state(const DrawState& state, bool row_order) {
    return {{"depthClampEnable", state.depth_clamp},
            {"rasterizerDiscardEnable", state.discard},
            {"polygonMode", constant("VK_POLYGON_MODE_", state.polygon_mode, {"FILL", "LINE", "POINT"})},
            {"cullMode",
             constant("VK_CULL_MODE_", state.cull, {"NONE", "FRONT_BIT", "BACK_BIT", "FRONT_AND_BACK"})},
            {"frontFace", constant("VK_FRONT_FACE_", state.front_is_clockwise != row_order,
                                   {"COUNTER_CLOCKWISE", "CLOCKWISE"})},
            {"depthBiasEnable", state.offset_factor != 0 || state.offset_units != 0},
            {"depthBiasConstantFactor", state.offset_units},
            {"depthBiasSlopeFactor", state.offset_factor},
            {"lineWidth", state.line_width}};
}

void add_feature_needs(const Draw& draw, const glsl::Compiled& compiled, DeviceNeeds& needs) {
    constexpr std::array<std::pair<std::uint32_t, const char*>, 11> by_spirv_capability{{
        {2, "geometryShader"},
        {3, "tessellationShader"},
        {10, "shaderFloat64"},
        {23, "shaderTessellationAndGeometryPointSize"},
        {24, "shaderTessellationAndGeometryPointSize"},
        {25, "shaderImageGatherExtended"},
        {32, "shaderClipDistance"},
        {33, "shaderCullDistance"},
        {35, "sampleRateShading"},
        {45, "imageCubeArray"},
        {53, "transformFeedback"},
    }};
    for (const auto& [capability, feature] : by_spirv_capability)
        if (std::ranges::count(compiled.capabilities, capability) > 0) needs.features.insert(feature);

    const DrawState& state = draw.state;
    if (draw.capture) needs.extensions.insert("VK_EXT_transform_feedback");
    if (state.depth_clamp) needs.features.insert("depthClamp");
    if (state.polygon_mode != PolygonMode::fill) needs.features.insert("fillModeNonSolid");
    if (state.line_width != 1) needs.features.insert("wideLines");
    if (state.point_size != 1 || state.program_point_size) needs.features.insert("largePoints");
}

}  // namespace

Json pipeline_state(const Plan& plan, std::size_t index, const glsl::Compiled& compiled,
                    Conventions conventions, DeviceNeeds& needs) {
    const Draw& draw = plan.draws[index];
    const ProgramInterface& interface = draw.vulkan_bindings().program->interface;
    const Target& target = first_attachment(plan, pass_of(plan, index));
    const auto follows = [&](Convention convention) {
        return conventions_of(draw, conventions).has(convention);
    };
    const auto need = [&needs](const char* extension, const char* feature) {
        needs.extensions.insert(extension);
        needs.features.insert(feature);
    };
    add_feature_needs(draw, compiled, needs);

    const bool row_order = follows(Convention::row_order);
    const bool flipped = !row_order && (!draw.port || draw.port->flipped_viewport ||
                                        draw.port->conventions.has(Convention::row_order));
    const int height = target.shape.height;
    Json state{{"inputAssembly",
                input_assembly_state(draw, interface.geometry && follows(Convention::provoking_vertex))},
               {"viewport",
                {{"x", 0},
                 {"y", flipped ? height : 0},
                 {"width", target.shape.width},
                 {"height", flipped ? -height : height},
                 {"minDepth", 0},
                 {"maxDepth", 1},
                 {"negativeOneToOne", follows(Convention::depth_range)}}},
               {"rasterization", rasterization_state(draw.state, row_order)},
               {"multisample", {{"rasterizationSamples", target.samples}}},
               {"depthStencil", depth_stencil_state(draw.state)},
               {"colorBlend", blend_state(draw.state)}};

    if (row_order)
        state["viewport"]["note"] = "Row 0 is the picture's bottom: flip when presenting or reading back.";
    if (follows(Convention::depth_range)) need("VK_EXT_depth_clip_control", "depthClipControl");
    if (follows(Convention::provoking_vertex) && (compiled.has_flat_varyings || draw.capture)) {
        state["rasterization"]["provokingVertexMode"] = "VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT";
        need("VK_EXT_provoking_vertex", "provokingVertexLast");
    }
    if (follows(Convention::line_rule) && !draw.state.discard &&
        rasterised_primitive(draw, interface) == Primitive::lines) {
        const bool multisampled = target.samples > 1;
        state["rasterization"]["lineRasterizationMode"] =
            constant("VK_LINE_RASTERIZATION_MODE_", multisampled, {"BRESENHAM_EXT", "RECTANGULAR_EXT"});
        need("VK_EXT_line_rasterization", multisampled ? "rectangularLines" : "bresenhamLines");
    }
    if (interface.tessellated)
        state["tessellation"] = {
            {"patchControlPoints", draw.patch_vertices},
            {"domainOrigin", constant("VK_TESSELLATION_DOMAIN_ORIGIN_", follows(Convention::tess_origin),
                                      {"UPPER_LEFT", "LOWER_LEFT"})}};
    return state;
}

Json sampler_state(const Sampling& sampling) {
    const std::string filter = constant("VK_FILTER_", sampling.filter, {"NEAREST", "LINEAR"});
    Json state{{"magFilter", filter},
               {"minFilter", filter},
               {"mipmapMode", constant("VK_SAMPLER_MIPMAP_MODE_",
                                       sampling.mip_filter.value_or(Filter::nearest), {"NEAREST", "LINEAR"})},
               {"maxLod", sampling.mip_filter ? 1000.0 : 0.25},
               {"addressMode", constant("VK_SAMPLER_ADDRESS_MODE_", sampling.wrap,
                                        {"REPEAT", "MIRRORED_REPEAT", "CLAMP_TO_EDGE", "CLAMP_TO_BORDER"})},
               {"borderColor", constant("VK_BORDER_COLOR_FLOAT_", sampling.border,
                                        {"TRANSPARENT_BLACK", "OPAQUE_BLACK", "OPAQUE_WHITE"})},
               {"compareEnable", sampling.compare.has_value()}};
    if (sampling.compare) state["compareOp"] = constant(*sampling.compare);
    return state;
}

std::string_view vulkan_name(Format format) {
    constexpr std::array<std::string_view, 9> names{
        "VK_FORMAT_R8G8B8A8_UNORM",      "VK_FORMAT_R8G8B8A8_SRGB", "VK_FORMAT_R16G16B16A16_SFLOAT",
        "VK_FORMAT_R32G32B32A32_SFLOAT", "VK_FORMAT_R32_SFLOAT",    "VK_FORMAT_R32G32B32A32_SINT",
        "VK_FORMAT_R32G32B32A32_UINT",   "VK_FORMAT_D32_SFLOAT",    "VK_FORMAT_D32_SFLOAT_S8_UINT"};
    return names.at(static_cast<std::size_t>(format));
}

}  // namespace gsplay::inspection
