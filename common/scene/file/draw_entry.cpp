#include <fmt/format.h>

#include <algorithm>

#include "common/assets/mesh/shapes.hpp"
#include "common/base/limits.hpp"
#include "common/scene/file/sections.hpp"
#include "common/scene/file/vocabulary.hpp"

namespace gsplay::scene {
namespace {

std::string as_define_text(const Value& value) {
    if (value.is(Value::Kind::text)) return value.text;
    if (!value.is(Value::Kind::number) && !value.is(Value::Kind::boolean))
        refuse_kind(value, "a number or text");
    return number_text(value);
}

ShaderEntry read_shader_entry(const Value& value, bool ported, Description& scene) {
    ShaderEntry entry{.ported = ported, .where = value.where()};
    if (!value.is(Value::Kind::table)) {
        entry.file = read_path(value, FileReference::Kind::shader, scene);
        return entry;
    }
    check_keys(value, keys::shader);
    if (const Value* stage = value.find("stage")) entry.stage = as_enum<Stage>(*stage, words::stage);
    if (const Value* version = value.find("version"))
        entry.version = version->is(Value::Kind::number) ? std::to_string(as_whole(*version, 100, 999))
                                                         : as_text(*version);
    read_key(value, "prelude", entry.prelude, as_text);
    read_key(value, "defines", entry.defines, read_defines);
    entry.file = read_path(required(value, "file"), FileReference::Kind::shader, scene);
    return entry;
}

std::vector<std::size_t> read_shaders(const Value& list, bool ported, Reading& reading) {
    if (one_or_more(list).empty()) refuse_kind(list, "a list of shader files");
    std::vector<ShaderSource>& sources = reading.scene.shaders;
    std::vector<std::size_t> shaders;
    for (const Value& value : one_or_more(list)) {
        const ShaderEntry entry = read_shader_entry(value, ported, reading.scene);
        const std::string identity = fmt::format("{}\1{}\1{}\1{}\1{}\1{}", entry.file.string(),
                                                 entry.stage ? name_of(*entry.stage) : "", entry.version,
                                                 entry.prelude, fmt::join(entry.defines, "\1"), ported);
        const auto [known, is_new] = reading.known_shaders.try_emplace(identity, sources.size());
        if (is_new && sources.size() == limits::shaders)
            refuse("past-limit", entry.where,
                   fmt::format("the scene has more than {} shaders", limits::shaders));
        if (is_new) sources.push_back(reading.read_shader(entry, reading.options.for_shaders()));
        shaders.push_back(known->second);
    }
    return shaders;
}

MeshSource read_mesh(const Value& value, Description& scene) {
    if (value.is(Value::Kind::table)) {
        check_keys(value, keys::mesh);
        MeshSource mesh{.shape = std::string(shape_names.at(as_word(required(value, "shape"), shape_names)))};
        if (const Value* detail = value.find("detail"))
            mesh.detail = static_cast<int>(as_count(*detail, 1, limits::vertices));
        return mesh;
    }
    if (as_text(value).find_first_of("./\\") == std::string::npos)
        return {.shape = std::string(shape_names.at(as_word(value, shape_names)))};
    return {.file = read_path(value, FileReference::Kind::asset, scene)};
}

/// The members of an attribute table, and the length that their lists share.
std::pair<std::vector<const Value*>, std::optional<std::uint32_t>> read_attributes(const Value* table,
                                                                                   bool per_vertex) {
    std::vector<const Value*> members;
    const Value* first_list = nullptr;
    if (table == nullptr) return {};
    for (const Value& member : as_table(*table)) {
        members.push_back(&member);
        const bool gives_names = !one_or_more(member).empty() && one_or_more(member)[0].is(Value::Kind::text);
        if ((per_vertex && gives_names) || is_raw_attribute(member)) continue;
        if (as_list(member).empty()) refuse_kind(member, "a list of values");
        if (first_list == nullptr) first_list = &member;
        if (member.items.size() != first_list->items.size())
            refuse("unequal-attributes", member.where(),
                   fmt::format("'{}' has {} values, but '{}' has {}", member.key, member.items.size(),
                               first_list->key, first_list->items.size()),
                   fmt::format("Give each attribute one value for each {}.",
                               per_vertex ? "vertex" : "instance"));
    }
    if (first_list == nullptr) return {members, std::nullopt};
    return {members, static_cast<std::uint32_t>(first_list->items.size())};
}

void read_indices(const Value& list, DrawEntry& draw) {
    constexpr std::int64_t highest = restart_index;
    std::int64_t restart = highest;
    if (const Value* own = draw.table->find("restart")) restart = as_whole(*own, -1, highest);
    std::vector<std::uint32_t> indices;
    for (const Value& item : as_list(list)) {
        const std::int64_t index = as_whole(item, -1, highest);
        const bool restarts = index == -1 || index == restart || index == highest;
        const std::int64_t vertex = index + draw.base_vertex;
        if (!restarts && (vertex < 0 || vertex >= highest))
            refuse("index-out-of-range", item.where(),
                   fmt::format("index {} is out of range: 'base_vertex' makes it {}", index, vertex));
        if (!restarts && draw.vertex_count && vertex >= *draw.vertex_count)
            refuse(
                "index-out-of-range", item.where(),
                fmt::format("index {}{} is out of range: the attributes have {} vertices, counted from 0",
                            index, draw.base_vertex != 0 ? " plus 'base_vertex'" : "", *draw.vertex_count));
        draw.restart = draw.restart || restarts;
        indices.push_back(restarts ? restart_index : static_cast<std::uint32_t>(vertex));
    }
    indices.erase(indices.begin(), indices.begin() + static_cast<std::ptrdiff_t>(
                                                         std::min<std::size_t>(draw.first, indices.size())));
    draw.indices = std::make_shared<const std::vector<std::uint32_t>>(std::move(indices));
}

void refuse_together(const DrawEntry& draw, std::string_view key,
                     std::initializer_list<std::string_view> others) {
    if (draw.table->find(key) == nullptr) return;
    for (const std::string_view other : others)
        if (draw.table->find(other) != nullptr)
            refuse("conflicting-keys", draw.where(other),
                   fmt::format("a draw with '{}' cannot have '{}'", key, other));
}

void check_range(const DrawEntry& draw) {
    const Value* indices = draw.table->find("indices");
    if (draw.raw.indices || (indices == nullptr && !draw.vertex_count)) return;
    const std::size_t available = indices != nullptr ? indices->items.size() : *draw.vertex_count;
    const std::size_t end = std::size_t{draw.first} + draw.count.value_or(0);
    if (end > available)
        refuse("index-out-of-range", draw.where(draw.count ? "count" : "first"),
               fmt::format("the draw reaches {} {}, and there are only {}", end,
                           indices != nullptr ? "indices" : "vertices", available));
}

TessLevels read_patch_levels(const Value& table) {
    check_keys(table, keys::patch_levels);
    TessLevels levels;
    if (const Value* outer = table.find("outer"))
        std::ranges::copy(as_reals(*outer, 2, 4), levels.outer.begin());
    if (const Value* inner = table.find("inner"))
        std::ranges::copy(as_reals(*inner, 1, 2), levels.inner.begin());
    return levels;
}

void read_vertices(DrawEntry& draw, Description& scene) {
    const Value& table = *draw.table;
    draw.raw = read_raw_data(table, scene);
    read_key(table, "patch_levels", draw.patch_levels, read_patch_levels);
    if (const Value* base = table.find("base_vertex"))
        draw.base_vertex = as_whole(*base, INT32_MIN, INT32_MAX);
    if (const Value* word = table.find("topology")) draw.topology = as_enum<Topology>(*word, words::topology);
    if (const Value* count = table.find("patch_vertices"))
        draw.patch_vertices = static_cast<int>(as_whole(*count, 1, 32));
    if (const Value* name = table.find("objects"))
        draw.objects = index_named(*name, scene.object_lists, "list of objects");
    if (const Value* name = table.find("from")) draw.from = index_named(*name, scene.buffers, "buffer");
    if (const Value* name = table.find("capture")) draw.capture = index_named(*name, scene.buffers, "buffer");
    const auto as_vertices = [](const Value& count) {
        return static_cast<std::uint32_t>(as_count(count, 0, limits::vertices));
    };
    read_key(table, "first", draw.first, as_vertices);
    read_key(table, "count", draw.count, as_vertices);
    std::tie(draw.attributes, draw.vertex_count) = read_attributes(table.find("attributes"), true);
    if (!draw.raw.indices &&
        (table.find("indices") != nullptr || table.find("restart") != nullptr || draw.base_vertex != 0))
        read_indices(required(table, "indices"), draw);
    refuse_together(draw, "mesh", {"indices", "first", "from"});
    refuse_together(draw, "objects", {"from"});
    refuse_together(draw, "from", {"indices", "first", "count"});
    if (draw.from && draw.vertex_count)
        refuse("conflicting-keys", draw.where("attributes"),
               "a draw with 'from' cannot have lists of attributes");
    check_range(draw);
}

void read_instances(DrawEntry& draw) {
    const auto [members, length] = read_attributes(draw.table->find("instance_attributes"), false);
    draw.instance_attributes = members;
    if (const Value* base = draw.table->find("base_instance"))
        draw.base_instance = static_cast<std::uint32_t>(as_count(*base, 0, limits::instances));
    draw.instances = length ? *length - std::min(*length, draw.base_instance) : 1;
    if (const Value* count = draw.table->find("instances"))
        draw.instances = static_cast<std::uint32_t>(as_count(*count, 0, limits::instances));
    if (length && draw.base_instance + draw.instances > *length)
        refuse("unequal-attributes", draw.where("instances"),
               fmt::format("there are {} instances{}, but '{}' has {} values", draw.instances,
                           draw.base_instance > 0 ? " after 'base_instance'" : "",
                           (*std::ranges::find_if(
                                members, [](const Value* member) { return !is_raw_attribute(*member); }))
                               ->key,
                           *length));
    for (const Value* member : members)
        if (const Value* both = draw.table->find("attributes");
            both != nullptr && both->find(member->key) != nullptr)
            refuse("conflicting-keys", member->where(),
                   fmt::format("'{}' is given for each vertex and for each instance", member->key));
}

void read_pass_keys(DrawEntry& draw, Description& scene) {
    draw.into = read_attachments(*draw.table, scene);
    std::vector<TextureShape> shapes;
    for (const Surface& surface : draw.into.all())
        shapes.push_back(surface.within(scene.targets[surface.target].shape));
    draw.area = shared_area(shapes);
    draw.state = read_state(*draw.table, draw.into.colors.size(),
                            scene.targets[draw.into.all().front().target].samples);
    draw.clears = read_clears(*draw.table, draw.into, draw.state, scene);
    for (std::size_t slot = 0; const std::optional<Surface>& color : draw.into.colors)
        if (draw.state.color(slot++).blend && color && is_integer(scene.targets[color->target].shape.format))
            refuse(
                "conflicting-keys", draw.where("blend"),
                fmt::format("the integer target '{}' cannot be blended", scene.targets[color->target].name),
                R"(Give each target its own, as in blend = ["alpha", "none"].)");
}

std::optional<FrustumCull> read_frustum_cull(const Value& value, const Description& scene) {
    if (value.is(Value::Kind::boolean)) return as_flag(value) ? std::optional(FrustumCull{}) : std::nullopt;
    if (!value.is(Value::Kind::table)) return FrustumCull{as_real(value)};
    check_keys(value, keys::frustum_cull);
    FrustumCull cull;
    read_key(value, "margin", cull.margin, as_real);
    if (const Value* name = value.find("camera"))
        cull.viewpoint = index_named(*name, scene.viewpoints, "light");
    return cull;
}

void read_views(const Value& views, DrawEntry& draw, const Description& scene) {
    draw.port_call.views = static_cast<std::uint32_t>(as_whole(views, 1, 32));
    if (static_cast<int>(draw.port_call.views) > draw.area.layers)
        refuse("too-few-layers", views.where(),
               fmt::format("each of the {} views needs a layer, but '{}' has {}", draw.port_call.views,
                           scene.targets[draw.into.all().front().target].name, draw.area.layers),
               "Draw into a target with kind = \"array\" or \"cube\".");
    if (draw.capture)
        refuse("conflicting-keys", views.where(), "Vulkan cannot capture vertices with multiview");
}

void read_port_call(const Value& table, DrawEntry& draw, const Description& scene) {
    PortCallEntry& call = draw.port_call;
    if (const Value* word = table.find("topology")) call.topology = as_enum<Topology>(*word, words::topology);
    if (const Value* count = table.find("count"))
        call.count = static_cast<std::uint32_t>(as_count(*count, 0, limits::vertices));
    if (const Value* count = table.find("instances"))
        call.instances = static_cast<std::uint32_t>(as_count(*count, 0, limits::instances));
    if (const Value* count = table.find("vertices_per_primitive")) {
        call.vertices_per_primitive = static_cast<std::uint32_t>(as_count(*count, 1, limits::vertices));
        if (call.count || call.instances)
            refuse("conflicting-keys", count->where(),
                   "'vertices_per_primitive' takes the place of 'count' and 'instances'");
    }
    if (const Value* count = table.find("primitives_per_workgroup"))
        call.primitives_per_workgroup = static_cast<std::uint32_t>(as_count(*count, 1, limits::vertices));
    read_key(table, "per_instance", call.per_instance, one_or_more);
    if (const Value* blocks = table.find("storage")) call.storage = as_table(*blocks);
    if (const Value* constants = table.find("constants")) call.constants = as_table(*constants);
    if (const Value* views = table.find("views")) read_views(*views, draw, scene);
    for (const Value& name : call.per_instance) as_text(name);
    for (const Value& names : call.storage) {
        if (names.is(Value::Kind::number)) continue;
        if (one_or_more(names).empty()) refuse_kind(names, "an attribute's name, or a list of them");
        for (const Value& name : one_or_more(names)) as_text(name);
    }
}

/// With no original, the port's call may be the only one that the draw describes.
void stand_in_for_original(DrawEntry& draw) {
    if (!draw.port_call.count) {
        if (draw.port_call.topology && !draw.topology) draw.topology = draw.port_call.topology;
    } else if (!draw.mesh && !draw.objects && !draw.from) {
        if (!draw.count && !draw.indices && !draw.vertex_count) draw.count = 0;
        if (!draw.topology && !draw.port_call.topology) draw.port_call.topology = Topology::triangles;
        if (!draw.topology) draw.topology = Topology::points;
    }
}

BoundLocations read_locations(const Value& table) {
    BoundLocations locations;
    if (const Value* inputs = table.find("inputs"))
        for (const Value& input : as_table(*inputs))
            locations.inputs[input.key] = static_cast<int>(as_whole(input, 0, 31));
    const Value* outputs = table.find("outputs");
    if (outputs == nullptr) return locations;
    for (const Value& output : as_table(*outputs)) {
        OutputLocation& place = locations.outputs[output.key];
        const bool is_table = output.is(Value::Kind::table);
        if (is_table) check_keys(output, keys::output);
        if (const Value* index = output.find("index")) place.index = static_cast<int>(as_whole(*index, 0, 1));
        if (const Value* location = is_table ? output.find("location") : &output)
            place.location =
                static_cast<int>(as_whole(*location, 0, place.index == 1 ? 0 : limits::color_targets - 1));
    }
    return locations;
}

/// The bases are worked into the data, so a shader that asks for them would read 0.
void refuse_reading_bases(const DrawEntry& draw, const Description& scene) {
    const auto check = [&](bool given, std::string_view key, std::string_view variable) {
        for (const std::size_t shader : draw.shaders)
            if (given && scene.shaders[shader].text.find(variable) != std::string::npos)
                refuse("unsupported", draw.where(key),
                       fmt::format("a draw with '{}' cannot have a shader that reads {}", key, variable));
    };
    check(draw.base_vertex != 0, "base_vertex", "gl_BaseVertex");
    check(draw.base_instance != 0, "base_instance", "gl_BaseInstance");
}

bool draws_a_mesh(const DrawEntry& draw, const Description& scene) {
    return draw.mesh || (draw.objects && scene.object_lists[*draw.objects].has_meshes);
}

}  // namespace

std::vector<std::string> read_defines(const Value& value) {
    std::vector<std::string> defines;
    if (value.is(Value::Kind::table)) {
        for (const Value& member : value.items) defines.push_back(member.key + "=" + as_define_text(member));
    } else {
        for (const Value& define : one_or_more(value)) defines.push_back(as_text(define));
    }
    return defines;
}

Object read_object(const Value& table, Description& scene) {
    Object object{.table = &table, .settings = read_settings(table, scene)};
    if (const Value* mesh = table.find("mesh")) {
        object.mesh = read_mesh(*mesh, scene);
        object.mesh_where = mesh->where();
    }
    Placement& placement = object.placement;
    if (const Value* scale = table.find("scale"))
        placement.scale = scale->is(Value::Kind::number) ? glm::vec3(as_real(*scale)) : as_vec3(*scale);
    read_key(table, "rotate", placement.rotate, as_vec3);
    read_key(table, "spin", placement.spin, as_vec3);
    read_key(table, "translate", placement.translate, as_vec3);
    placement.transform = table.find("transform");
    if (placement.transform != nullptr && !placement.transform->is_expression())
        as_list(*placement.transform);
    return object;
}

DrawEntry read_draw(const Value& table, Reading& reading) {
    Description& scene = reading.scene;
    refuse_keys_of_steps(table);
    check_keys(table, keys::draw);
    DrawEntry draw{read_object(table, scene)};
    draw.name = name_of_entry(table, scene);
    draw.locations = read_locations(table);
    read_vertices(draw, scene);
    read_instances(draw);
    read_pass_keys(draw, scene);
    if (table.find("depth_test") == nullptr && (draws_a_mesh(draw, scene) || draw.into.colors.empty()))
        draw.state.depth_test = true;
    if (const Value* name = table.find("camera"))
        draw.viewpoint = index_named(*name, scene.viewpoints, "light");
    if (const Value* cull = table.find("frustum_cull")) draw.frustum_cull = read_frustum_cull(*cull, scene);
    if (const Value* vulkan = table.find("vulkan")) draw.vulkan = read_vulkan(*vulkan, scene);
    if (const Value* vulkan = table.find("vulkan")) read_port_call(*vulkan, draw, scene);
    if (table.find("shaders") == nullptr && table.find("vk_shaders") != nullptr)
        stand_in_for_original(draw);
    else
        draw.shaders = read_shaders(required(table, "shaders"), false, reading);
    if (const Value* ported = table.find("vk_shaders"))
        draw.vk_shaders = read_shaders(*ported, true, reading);
    refuse_reading_bases(draw, scene);
    return draw;
}

}  // namespace gsplay::scene
