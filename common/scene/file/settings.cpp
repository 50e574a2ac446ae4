#include <algorithm>
#include <sstream>

#include "common/assets/mesh/shapes.hpp"
#include "common/scene/file/sections.hpp"
#include "common/scene/file/vocabulary.hpp"

namespace gsplay::scene {
namespace {

bool holds_a_table(const Value& value) {
    return value.is(Value::Kind::table) || std::ranges::any_of(value.items, holds_a_table);
}

/// Any other key of a texture may also be the name of a sampler in a struct, which is then given a picture.
bool is_texture_key(const Value& member) {
    if (std::ranges::count(keys::texture, member.key) == 0) return false;
    if (std::ranges::count(keys::texture_alone, member.key) > 0) return true;
    return !member.is(Value::Kind::table) && !member.is_expression() &&
           member.text.find('.') == std::string::npos;
}

/// A table with none of a texture's keys stands for a struct of samplers.
void flatten_textures(const Value& value, const std::string& name, Settings& settings, Description& scene) {
    const auto is_texture = [](const Value& item) {
        return item.is(Value::Kind::table) || item.is_expression();
    };
    if (value.is(Value::Kind::table) && std::ranges::none_of(value.items, is_texture_key)) {
        for (const Value& member : value.items)
            flatten_textures(member, name + "." + member.key, settings, scene);
    } else if (value.is(Value::Kind::list) && std::ranges::any_of(value.items, is_texture)) {
        for (std::size_t i = 0; i < value.items.size(); ++i)
            flatten_textures(value.items[i], fmt::format("{}[{}]", name, i), settings, scene);
    } else {
        if (value.is(Value::Kind::table)) check_keys(value, keys::texture);
        settings.textures.push_back(read_texture(value, name, scene));
    }
}

Conventions read_conventions(const Value& value) {
    if (value.is(Value::Kind::text) && value.text == "all") return {};
    Conventions conventions = Conventions::none();
    for (const Value& name : one_or_more(value)) {
        const std::optional<Convention> convention = convention_named(as_text(name));
        if (!convention) {
            std::vector<std::string_view> names(all_conventions.size());
            std::ranges::transform(all_conventions, names.begin(), &ConventionInfo::name);
            refuse("bad-value", name.where(), fmt::format("there is no convention \"{}\"", name.text),
                   suggestion(name.text, names, "conventions"));
        }
        conventions = conventions.with(*convention);
    }
    return conventions;
}

std::pair<std::string, std::string> split_option(const std::string& text, std::string_view usage) {
    const std::size_t equals = text.find('=');
    const std::size_t name_start = text.find_first_not_of(' ');
    if (equals == std::string::npos || name_start == equals || equals + 1 == text.size())
        refuse("bad-usage", {}, fmt::format("'{}' does not have the form {}", text, usage));
    const std::size_t name_end = text.find_last_not_of(' ', equals - 1) + 1;
    return {text.substr(name_start, name_end - name_start), text.substr(equals + 1)};
}

/// The files between commas, unless the commas are part of one file's name.
std::vector<std::filesystem::path> listed_files(const std::string& text) {
    if (std::error_code error; std::filesystem::exists(text, error)) return {text};
    std::vector<std::filesystem::path> files;
    std::istringstream list(text);
    for (std::string name; std::getline(list, name, ',');) files.emplace_back(name);
    return files;
}

/// How likely a mesh is to be what the scene is about, and not its floor, its room or a quad for a pass.
int prominence(const MeshSource& mesh) {
    if (!mesh.file.empty()) return 3;
    if (mesh.shape == "quad" || mesh.shape == "grid") return 0;
    return mesh.shape == "cube" ? 1 : 2;
}

void replace_vertices_with(const MeshSource& mesh, Description& scene) {
    const auto has_vertices = [](const DrawEntry& draw) {
        return draw.vertex_count || std::ranges::any_of(draw.attributes, [&](const Value* attribute) {
                   return draw.raw.attributes.contains(attribute);
               });
    };
    const bool any_has_vertices = std::ranges::any_of(scene.draws, has_vertices);
    for (DrawEntry& draw : scene.draws) {
        if (draw.from || (any_has_vertices && !has_vertices(draw))) continue;
        draw.mesh = mesh;
        draw.mesh_from_option = true;
        draw.attributes.clear();
        draw.vertex_count = draw.count = std::nullopt;
        draw.indices = nullptr;
        draw.raw.indices.reset();
        draw.restart = false;
        draw.first = 0;
        if (draw.table->find("depth_test") == nullptr) draw.state.depth_test = true;
    }
    if (std::ranges::none_of(scene.draws, [](const DrawEntry& draw) { return draw.mesh_from_option; }))
        refuse("bad-usage", {}, "--mesh has no draw to go to in this scene");
}

void replace_mesh(const std::string& name, Description& scene) {
    const MeshSource mesh = is_shape(name) ? MeshSource{.shape = name} : MeshSource{.file = name};
    std::vector<Object*> objects;
    for (DrawEntry& draw : scene.draws)
        if (draw.mesh) objects.push_back(&draw);
    for (ObjectList& list : scene.object_lists)
        for (Object& object : list.objects)
            if (object.mesh) objects.push_back(&object);
    if (objects.empty()) return replace_vertices_with(mesh, scene);

    const auto rank = [](const Object* object) { return prominence(*object->mesh); };
    const MeshSource subject = *(*std::ranges::max_element(objects, {}, rank))->mesh;
    for (Object* object : objects) {
        if (object->mesh != subject) continue;
        object->mesh = mesh;
        object->mesh_where = {};
        object->mesh_from_option = true;
    }
}

}  // namespace

void flatten_uniforms(const Value& value, const std::string& name, std::vector<Setting>& settings) {
    if (!holds_a_table(value)) return settings.push_back({name, &value});
    for (std::size_t i = 0; i < value.items.size(); ++i) {
        const Value& item = value.items[i];
        flatten_uniforms(
            item, value.is(Value::Kind::table) ? name + "." + item.key : fmt::format("{}[{}]", name, i),
            settings);
    }
}

bool read_texture_reference(std::string_view text, TextureSetting& texture) {
    using Kind = TextureSetting::Kind;
    if (!text.starts_with('@')) return false;
    constexpr std::string_view previous = "@previous.";
    if (text == "@checker") {
        texture.kind = Kind::texels;
    } else if (text == "@material") {
        texture.kind = Kind::material;
    } else if (text == "@previous" || text.starts_with(previous)) {
        texture.kind = Kind::previous;
        texture.target = text == "@previous" ? screen_name : text.substr(previous.size());
    } else {
        texture.kind = Kind::target;
        texture.target = text.substr(1);
    }
    return true;
}

Settings read_settings(const Value& table, Description& scene) {
    Settings settings;
    if (const Value* uniforms = table.find("uniforms"))
        for (const Value& member : as_table(*uniforms))
            flatten_uniforms(member, member.key, settings.uniforms);
    if (const Value* textures = table.find("textures"))
        for (const Value& member : as_table(*textures)) flatten_textures(member, member.key, settings, scene);
    return settings;
}

VulkanTable read_vulkan(const Value& table, Description& scene) {
    check_keys(table, keys::vulkan);
    VulkanTable vulkan{.settings = read_settings(table, scene)};
    read_key(table, "flip_viewport", vulkan.flip_viewport, as_flag);
    read_key(table, "reorder_indices", vulkan.reorder_indices, as_flag);
    read_key(table, "conventions", vulkan.conventions, read_conventions);
    return vulkan;
}

void apply_options(const SceneOptions& options, Description& scene) {
    for (const std::string& option : options.sets) {
        const auto [name, text] = split_option(option, "--set NAME=VALUE");
        Value& value = scene.option_values.emplace_back(parse_option_value(text));
        value.key = name;
        flatten_uniforms(value, name, scene.options.uniforms);
    }
    for (const std::string& option : options.textures) {
        const auto [name, file] = split_option(option, "--texture NAME=FILE");
        TextureSetting texture{.name = name, .kind = TextureSetting::Kind::texels};
        if (!read_texture_reference(file, texture)) texture.source.files = listed_files(file);
        scene.options.textures.push_back(std::move(texture));
    }
    if (!options.mesh.empty()) replace_mesh(options.mesh, scene);
    scene.without_geometry_stage = options.without_geometry_stage;
}

}  // namespace gsplay::scene
