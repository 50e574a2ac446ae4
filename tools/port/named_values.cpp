#include "tools/port/named_values.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gsplay::port {
namespace {

using Members = std::vector<std::string>;

Members members_of(const Json& object, const std::set<std::string>& left_out = {});

/// Strings are Vulkan's constants.
std::string initialiser(const Json& value) {
    if (value.is_boolean()) return value ? "true" : "false";
    if (value.is_number_float()) return float_literal(value);
    if (value.is_string()) return value;
    if (value.is_object()) return bracketed(members_of(value));
    if (!value.is_array()) return value.dump();
    Members items;
    for (const Json& item : value) items.push_back(initialiser(item));
    return bracketed(items);
}

/// Designated initialisers, for an object whose keys are a structure's members in their order. False goes
/// unsaid.
Members members_of(const Json& object, const std::set<std::string>& left_out) {
    Members members;
    for (const auto& item : object.items())
        if (item.value() != false && !left_out.contains(item.key()))
            members.push_back(fmt::format(".{} = {}", item.key(), initialiser(item.value())));
    return members;
}

void append(Members& members, const Members& more) {
    members.insert(members.end(), more.begin(), more.end());
}

void add_list(Members& members, std::string_view name, const Members& items) {
    if (!items.empty()) members.push_back(fmt::format(".{} = {}", name, bracketed(items, "{}", 90)));
}

std::string flags_text(const Json& bits) {
    return bits.empty() ? "0" : fmt::to_string(fmt::join(bits.get<Members>(), " | "));
}

Members file_member(const Json& entry) {
    return entry.contains("file") ? Members{".file = " + string_literal(entry["file"].get<std::string>())}
                                  : Members();
}

std::string blend_text(Json blend) {
    Members bits;
    for (const char channel : blend["colorWriteMask"].get<std::string>())
        bits.push_back(fmt::format("VK_COLOR_COMPONENT_{}_BIT", channel));
    blend["colorWriteMask"] = bits.size() == 4 ? "all_channels" : flags_text(bits);
    return bracketed(members_of(blend, {"attachments", "logicOp", "blendConstants"}));
}

Members rasterization_members(const Json& state) {
    std::set<std::string> left_out{"provokingVertexMode", "lineRasterizationMode"};
    if (state["depthBiasEnable"] == false)
        left_out.insert({"depthBiasConstantFactor", "depthBiasSlopeFactor"});
    return members_of(state, left_out);
}

Members depth_stencil_members(const Json& state) {
    return state["depthTestEnable"] == true ? members_of(state) : members_of(state, {"depthCompareOp"});
}

Members constants_of(const Json& draw) {
    Members constants;
    const Json given = draw.value("constants", Json::object());
    for (const auto& item : given.items()) {
        const Json& constant = item.value();
        if (constant["type"] == "double" || !constant["value"].is_number())
            refuse("unsupported", {},
                   fmt::format("--cpp cannot write the specialisation constant '{}', which is no finite "
                               "number of 32 bits",
                               item.key()));
        const double value = constant["value"];
        constants.push_back(
            initialiser({{"id", constant["constantID"]},
                         {"bits", constant["type"] == "float"
                                      ? fmt::format("std::bit_cast<uint32_t>({})", float_literal(value))
                                      : fmt::format("uint32_t({})", value)}}));
    }
    return constants;
}

Members set_layouts(const Json& bindings) {
    std::vector<std::map<int, std::string>> sets;
    for (const Json& each : bindings) {
        sets.resize(std::max(sets.size(), each["set"].get<std::size_t>() + 1));
        sets[each["set"]][each["binding"]] = initialiser({{"binding", each["binding"]},
                                                          {"descriptorType", each["type"]},
                                                          {"descriptorCount", each["descriptorCount"]},
                                                          {"stageFlags", flags_text(each["stageFlags"])}});
    }
    Members layouts;
    for (const auto& set : sets) {
        Members texts;
        for (const auto& entry : set) texts.push_back(entry.second);
        layouts.push_back(bracketed(texts));
    }
    return layouts;
}

}  // namespace

NamedValues::NamedValues(const Json& description, bool resizable, Identifiers& names)
    : description_(description), names_(names) {
    const Json& images = description["images"];
    const Json& picture = images[description["picture"]["image"].get<std::string>()];
    for (const auto& item : images.items()) {
        Json image = item.value();
        if (resizable && !image.contains("file") && image["extent"] == picture["extent"])
            image["extent"] = "window_size";
        if (image["samples"] != 1)
            image["samples"] = fmt::format("VK_SAMPLE_COUNT_{}_BIT", image["samples"].get<int>());
        for (const char* count : {"mipLevels", "arrayLayers", "samples"})
            if (image[count] == 1) image.erase(count);
        Members members = file_member(image);
        append(members, members_of(image, {"file"}));
        images_[item.key()] = define("Image", item.key() + " image", members, item.key());
    }
    for (const auto& item : description["buffers"].items()) {
        Members members = file_member(item.value());
        append(members, members_of(item.value(), {"file"}));
        buffers_[item.key()] = define("Buffer", item.key(), members, item.key());
    }
}

std::string NamedValues::define(const std::string& type, const std::string& wish, const Members& members,
                                const std::string& key) {
    const std::string value = bracketed(members, "{}", 80);
    std::string& name = by_contents_[type + value + key];
    if (name.empty())
        definitions_[type] += fmt::format("const {} {}{};\n", type, name = names_.take(wish), value);
    return name;
}

std::string NamedValues::sampler(const Json& texture) {
    Members members;
    for (const std::string& member : members_of(texture["sampler"])) {
        const std::size_t end = member.find(' ');
        if (member.substr(0, end) != ".addressMode")
            members.push_back(member);
        else
            for (const char* axis : {"U", "V", "W"}) members.push_back(std::string(member).insert(end, axis));
    }
    const bool is_linear = texture["sampler"]["magFilter"] == "VK_FILTER_LINEAR";
    const std::string name = define("VkSamplerCreateInfo", is_linear ? "linear_sampler" : "nearest_sampler",
                                    members, texture.value("view", Json()).dump());
    return texture.contains("view") ? name + ", " + define("View", "view", members_of(texture["view"]))
                                    : name;
}

std::string NamedValues::copy_arguments(const Json& step) const {
    Members arguments;
    for (const char* key : {"copy", "resolve", "blit", "to"})
        if (step.contains(key)) arguments.push_back(image(step[key]));
    for (const char* key : {"region", "filter", "flip"})
        if (step.contains(key)) arguments.push_back(initialiser(step[key]));
    return fmt::to_string(fmt::join(arguments, ", "));
}

const Json& NamedValues::program_of(const Json& draw) const {
    const Json& programs = description_["programs"];
    return *std::ranges::find_if(programs, [&](const Json& each) { return each["name"] == draw["program"]; });
}

std::string NamedValues::program(const Json& program) {
    Members shaders;
    for (const Json& stage : program["stages"]) {
        Members shader{stage["stage"], string_literal(stage["spirv"].get<std::string>())};
        if (stage["entry_point"] != "main")
            shader.push_back(string_literal(stage["entry_point"].get<std::string>()));
        shaders.push_back(bracketed(shader));
    }
    Members members;
    add_list(members, "shaders", shaders);
    add_list(members, "sets", set_layouts(program["descriptor_bindings"]));
    if (const Json& blocks = program["push_constants"]; !blocks.empty()) {
        std::size_t size = 0;
        for (const Json& block : blocks) size = std::max(size, block["size"].get<std::size_t>());
        members.push_back(".push_constants = " +
                          initialiser({{"stageFlags", flags_text(blocks[0]["stageFlags"])}, {"size", size}}));
    }
    return define("Program", program["name"].get<std::string>() + " program", members);
}

std::string NamedValues::pipeline(const Json& draw, std::size_t colors) {
    const Json& state = draw["pipeline"];
    Members members{".program = &" + program(program_of(draw))};
    add_list(members, "constants", constants_of(draw));
    if (!state["vertexInput"]["bindings"].empty()) append(members, members_of(state["vertexInput"]));
    add_list(members, "inputAssembly", members_of(state["inputAssembly"]));
    if (state.contains("tessellation")) append(members, members_of(state["tessellation"]));
    if (state["viewport"]["height"] < 0) members.emplace_back(".flipped_viewport = true");
    if (state.contains("viewports"))
        members.push_back(fmt::format(".viewportCount = {}", state["viewports"].size()));
    add_list(members, "rasterization", rasterization_members(state["rasterization"]));
    append(members, members_of(state["multisample"], {"rasterizationSamples"}));
    add_list(members, "depthStencil", depth_stencil_members(state["depthStencil"]));
    const Json& blend = state["colorBlend"];
    Members blends;
    for (std::size_t color = 0; color < colors; ++color)
        blends.push_back(blend_text(blend.contains("attachments") ? blend["attachments"][color] : blend));
    add_list(members, "colorBlend", blends);
    for (const char* member : {"logicOp", "blendConstants"})
        if (blend.contains(member))
            members.push_back(fmt::format(".{} = {}", member, initialiser(blend[member])));

    if (state["viewport"]["negativeOneToOne"] == true) members.emplace_back(".negativeOneToOne = true");
    for (const char* mode : {"provokingVertexMode", "lineRasterizationMode"})
        if (const std::string value = state["rasterization"].value(mode, "DEFAULT");
            value.find("DEFAULT") == value.npos && value.find("FIRST") == value.npos)
            members.push_back(fmt::format(".{} = {}", mode, value));
    return define("Pipeline", draw["program"].get<std::string>() + " pipeline", members);
}

std::string NamedValues::mesh(const Json& draw) {
    const std::string wish = draw["program"].get<std::string>() + " mesh";
    const Json& stages = program_of(draw)["stages"];
    if (std::ranges::any_of(stages,
                            [](const Json& each) { return each["stage"] == "VK_SHADER_STAGE_MESH_BIT_EXT"; }))
        return define("Mesh", wish, {".workgroups = " + initialiser(draw["workgroups"])});
    Members vertices;
    for (const Json& input : draw["attributes"])
        vertices.push_back(fmt::format("{{&{}{}}}", buffer(input["buffer"]),
                                       input["offset"] != 0 ? ", " + input["offset"].dump() : ""));
    Members members;
    add_list(members, "vertices", vertices);
    if (draw.contains("indices")) members.push_back(".indices = &" + buffer(draw["indices"]));
    if (draw["first"] != 0) members.push_back(".first = " + draw["first"].dump());
    members.push_back(draw.contains("count_from") ? ".count_from = &" + buffer(draw["count_from"])
                                                  : ".count = " + draw["count"].dump());
    if (draw["instances"] != 1) members.push_back(".instances = " + draw["instances"].dump());
    return define("Mesh", wish, members);
}

std::string NamedValues::pass(const Json& pass) {
    Members attachments;
    for (Json attachment : pass["attachments"]) {
        attachment["image"] = "&" + image(attachment["image"]);
        attachments.push_back(initialiser(attachment));
    }
    Members members;
    add_list(members, "attachments", attachments);
    if (pass.contains("viewMask"))
        members.push_back(fmt::format(".viewMask = {:#b}", pass["viewMask"].get<std::uint32_t>()));
    return define("Pass", pass["name"].get<std::string>() + " pass", members);
}

std::string NamedValues::text() const {
    std::string all;
    for (const char* type :
         {"Image", "VkSamplerCreateInfo", "View", "Pass", "Buffer", "Mesh", "Program", "Pipeline"})
        if (const auto found = definitions_.find(type); found != definitions_.end())
            all += found->second + '\n';
    return all;
}

std::vector<std::string> needs_statements(const Description& description) {
    static const std::map<std::string, std::string> beyond_core{
        {"bresenhamLines", "line_rasterization"},
        {"rectangularLines", "line_rasterization"},
        {"depthClipControl", "depth_clip_control"},
        {"provokingVertexLast", "provoking_vertex"},
        {"transformFeedback", "transform_feedback"},
        {"shaderDrawParameters", "vulkan11"},
        {"meshShader", "mesh_shader"},
        {"customBorderColors", "custom_border_color"},
        {"borderColorSwizzle", "border_color_swizzle"},
        {"nonSeamlessCubeMap", "non_seamless_cube_map"},
        {"multiview", "vulkan11"},
        {"multiviewGeometryShader", "vulkan11"},
        {"multiviewTessellationShader", "vulkan11"}};
    std::vector<std::string> statements;
    for (const std::string extension : description.json["extensions"])
        statements.push_back(fmt::format("needs.extensions.push_back({});", string_literal(extension)));
    for (const std::string feature : description.json["features"]) {
        if (!beyond_core.contains(feature) && description.extension_features.contains(feature))
            refuse("unsupported", {}, "--cpp cannot write a program that needs the feature " + feature);
        statements.push_back(fmt::format("needs.{}.{} = true;",
                                         beyond_core.contains(feature) ? beyond_core.at(feature) : "core",
                                         feature));
    }
    return statements;
}

}  // namespace gsplay::port
