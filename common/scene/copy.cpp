#include "common/scene/copy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/assets/mesh/model.hpp"
#include "common/assets/mesh/shapes.hpp"
#include "common/base/files.hpp"
#include "common/base/staged_files.hpp"
#include "common/scene/bare.hpp"
#include "common/scene/file/description.hpp"
#include "common/scene/file/sections.hpp"
#include "common/scene/file/vocabulary.hpp"
#include "common/scene/file_collector.hpp"
#include "common/scene/planning/planner.hpp"

namespace gsplay {
namespace {

using scene::FileReference;
using scene::Value;

Value path_value(const std::filesystem::path& path) {
    return scene::text_value(path.generic_string());
}

Value numbers_value(std::initializer_list<double> numbers) {
    Value list = scene::list_value({});
    for (const double number : numbers) list.items.push_back(scene::number_value(number));
    return list;
}

Value& table_in(Value& table, std::string_view key) {
    const auto found = std::ranges::find(table.items, key, &Value::key);
    return found != table.items.end() ? *found : table.set(key, {});
}

void erase_keys(Value& table, std::initializer_list<std::string_view> keys) {
    std::erase_if(table.items, [&](const Value& member) { return std::ranges::count(keys, member.key) > 0; });
}

/// Gives a table the keys of another that it lacks, also within its `uniforms` and `textures`.
void add_missing(const Value& from, Value& to) {
    for (const Value& item : from.items) {
        if (to.find(item.key) == nullptr)
            to.set(item.key, item);
        else if (item.key == "uniforms" || item.key == "textures")
            add_missing(item, table_in(to, item.key));
    }
}

void add_port(const PortEntry& port, Value& draw) {
    Value& shaders = draw.set("vk_shaders", scene::list_value({}));
    for (const std::filesystem::path& file : port.vk_shaders) shaders.items.push_back(path_value(file));
    Value& vulkan = table_in(draw, "vulkan");
    Value& conventions = vulkan.set("conventions", scene::list_value({}));
    for (const ConventionInfo& entry : all_conventions)
        if (port.conventions.has(entry.convention))
            conventions.items.push_back(scene::text_value(std::string(entry.name)));
    if (port.flipped_viewport) vulkan.set("flip_viewport", {.kind = Value::Kind::boolean, .number = 1});
    if (port.reorders_indices) vulkan.set("reorder_indices", {.kind = Value::Kind::boolean, .number = 1});
    if (!port.topology) return;
    vulkan.set("topology",
               scene::text_value(std::string(scene::word_for(*port.topology, scene::words::topology))));
    if (port.vertices_per_primitive > 0)
        vulkan.set("vertices_per_primitive", scene::number_value(port.vertices_per_primitive));
    if (port.primitives_per_workgroup > 0)
        vulkan.set("primitives_per_workgroup", scene::number_value(port.primitives_per_workgroup));
    Value& storage = table_in(vulkan, "storage");
    for (const auto& [block, source] : port.storage) storage.set(block, scene::text_value(source));
    for (const auto& [block, elements] : port.room) storage.set(block, scene::number_value(elements));
}

void allow(const Allowance& allowance, Value& compare) {
    const Value* const earlier = compare.find("reason");
    std::string reason = (earlier != nullptr ? earlier->text + "; " : "") + allowance.reason;
    compare.set("max_pixels", scene::number_value(static_cast<double>(allowance.pixels)));
    compare.set("reason", scene::text_value(std::move(reason)));
}

std::vector<std::filesystem::path> include_folders_of(const scene::Description& scene,
                                                      const SceneOptions& options) {
    std::vector<std::filesystem::path> folders = options.include_folders;
    for (const FileReference& reference : scene.references)
        if (reference.kind == FileReference::Kind::include_folder) folders.push_back(reference.file);
    return folders;
}

/// Makes the document of the copy, and gathers the files that it names.
class SceneCopier {
public:
    SceneCopier(const scene::Description& scene, const SceneOptions& options, const CopyOptions& how,
                const FileSet& files, Assets& assets)
        : scene_(scene),
          options_(options),
          how_(how),
          assets_(assets),
          collector_(how.subfolder, include_folders_of(scene, options), files) {
        for (const FileReference& reference : scene.references) references_[reference.value] = &reference;
        for (const scene::DrawEntry& draw : scene.draws) objects_[draw.table] = &draw;
        for (const scene::ObjectList& list : scene.object_lists)
            for (const scene::Object& object : list.objects) objects_[object.table] = &object;
        replaces_ports_ = std::ranges::any_of(
            how.ports, [](const std::optional<PortEntry>& port) { return port.has_value(); });
    }

    FolderContents copy(const Plan& plan, const planning::PlanningRecord& record) {
        Value root = copied(scene_.document->root);
        erase_keys(root, {"lesson"});  // A copy of an answer is free of its goal.
        apply_scene_options(plan.camera, root);
        for (const planning::Implied& implied : record.implied)
            write_out(implied, table_of(implied.entry, root));
        if (replaces_ports_) move_vulkan_table_to_ports(root);
        for (std::size_t i = 0; i < std::min(how_.ports.size(), record.entries.size()); ++i) {
            if (record.entries[i] == planning::no_entry) continue;
            Value& draw = table_of(record.entries[i], root);
            if (const std::optional<PortEntry>& port = how_.ports[i];
                port && draw.find("vk_shaders") == nullptr)
                add_port(*port, draw);
        }
        if (how_.allowance.pixels > 0) allow(how_.allowance, table_in(root, "compare"));
        for (const std::string& name : how_.allowance.left_out)
            (name == scene::screen_depth_name ? table_in(root, "depth_buffer")
                                              : table_in(table_in(root, "targets"), name))
                .set("compare", {.kind = Value::Kind::boolean});
        collector_.contents["scene.toml"] = to_toml(root);
        return std::move(collector_.contents);
    }

private:
    /// The copy's table for one of the description's draws, which leave out the steps.
    Value& table_of(std::size_t draw, Value& root) const {
        return table_in(root, "draw")
            .items[scene_.draws[draw].table - scene_.document->root.find("draw")->items.data()];
    }

    /// The scene's `[vulkan]` table would reach draws that it is not meant for, once those had `vk_shaders`.
    void move_vulkan_table_to_ports(Value& root) const {
        const auto is_ported = [](const scene::DrawEntry& draw) { return !draw.vk_shaders.empty(); };
        if (!scene_.vulkan || std::ranges::none_of(scene_.draws, is_ported) ||
            std::ranges::all_of(scene_.draws, is_ported))
            return;
        for (std::size_t i = 0; i < scene_.draws.size(); ++i)
            if (is_ported(scene_.draws[i]))
                add_missing(*root.find("vulkan"), table_in(table_of(i, root), "vulkan"));
        erase_keys(root, {"vulkan"});
    }

    Value copied(const Value& value) {
        if (const auto reference = references_.find(&value); reference != references_.end())
            return copied_file(*reference->second);
        const auto object = objects_.find(&value);
        const bool holds_settings = object != objects_.end() || &value == &scene_.document->root;
        Value copy{value.kind, value.line, value.number, value.written_as_real,
                   value.text, {},         value.key,    value.source};
        for (const Value& item : value.items) {
            const bool is_port = item.key == "vk_shaders";
            if (holds_settings && ((is_port && replaces_ports_) || item.key == "include_folders")) continue;
            if (object != objects_.end() && item.key == "mesh" && object->second->mesh_from_option) continue;
            copy.items.push_back(copied(item));
            if (holds_settings && (item.key == "shaders" || item.key == "vk_shaders"))
                finish_shaders(item, copy.items.back());
        }
        if (object != objects_.end() && object->second->mesh_from_option) replace_mesh(value, copy);
        if (holds_settings) give_way_to_options(copy);
        return copy;
    }

    Value copied_file(const FileReference& reference) {
        Value copy = *reference.value;
        if (reference.kind == FileReference::Kind::asset) {
            copy.text = gathered_asset(reference.file).generic_string();
        } else if (!scene_.bare) {
            copy.text = collector_.shader(reference.file).generic_string();
        } else {
            const ShaderSource& shader = scene_.shaders.at(std::stoul(copy.text));
            const std::string name =
                scene_.document->source.file.stem().string() + shader.file.extension().string();
            copy.text = (planning::is_supplied(shader) ? collector_.text(name, shader.text)
                                                       : collector_.shader(shader.file))
                            .generic_string();
        }
        return copy;
    }

    std::filesystem::path gathered_asset(const std::filesystem::path& file) {
        return is_model_file(file) ? collector_.model(file, assets_) : collector_.picture(file);
    }

    /// Puts in what `-D` and a prelude's includes need.
    void finish_shaders(const Value& original, Value& copy) {
        for (std::size_t i = 0; i < one_or_more(original).size(); ++i) {
            Value& entry = copy.is(Value::Kind::list) ? copy.items[i] : copy;
            if (const Value* prelude = entry.find("prelude")) {
                const std::filesystem::path& main =
                    references_.at(one_or_more(original)[i].find("file"))->file;
                entry.set("prelude", scene::text_value(collector_.with_includes(
                                         prelude->text, scene_.document->source.file, main)));
            }
            if (options_.defines.empty()) continue;
            if (entry.is(Value::Kind::text)) {
                entry.set("file", scene::text_value(std::exchange(entry.text, {})));
                entry.kind = Value::Kind::table;
            }
            std::vector<std::string> defines;
            read_key(entry, "defines", defines, scene::read_defines);
            defines.insert(defines.end(), options_.defines.begin(), options_.defines.end());
            Value& list = entry.set("defines", scene::list_value({}));
            for (std::string& define : defines) list.items.push_back(scene::text_value(std::move(define)));
        }
    }

    void replace_mesh(const Value& original, Value& copy) {
        copy.set("mesh", is_shape(options_.mesh) ? scene::text_value(options_.mesh)
                                                 : path_value(collector_.model(options_.mesh, assets_)));
        if (original.find("mesh") == nullptr)
            erase_keys(copy, {"attributes", "indices", "restart", "first", "count", "base_vertex"});
    }

    /// The command line's values go to the scene's level, so those of draws and objects must not hide them.
    void give_way_to_options(Value& table) {
        if (const Value* uniforms = table.find("uniforms");
            uniforms != nullptr && !scene_.options.uniforms.empty()) {
            std::vector<scene::Setting> settings;
            for (const Value& member : uniforms->items) scene::flatten_uniforms(member, member.key, settings);
            Value kept{.line = uniforms->line, .source = uniforms->source};
            for (const scene::Setting& setting : settings) {
                const auto replaces = [&](const scene::Setting& option) {
                    return setting.name == option.name || setting.name.starts_with(option.name + "[");
                };
                if (std::ranges::none_of(scene_.options.uniforms, replaces))
                    kept.set(setting.name, *setting.value);
            }
            table.set("uniforms", std::move(kept));
        }
        for (const scene::TextureSetting& option : scene_.options.textures)
            if (const Value* textures = table.find("textures");
                textures != nullptr && textures->find(option.name) != nullptr)
                put_texture(option, table_in(table, "textures"));
    }

    void put_texture(const scene::TextureSetting& option, Value& textures) {
        const std::string reference = option.kind == scene::TextureSetting::Kind::material ? "@material"
                                      : option.kind == scene::TextureSetting::Kind::previous
                                          ? "@previous." + option.target
                                      : option.target.empty() ? "@checker"
                                                              : "@" + option.target;
        Value source = scene::list_value({});
        for (const std::filesystem::path& file : option.source.files)
            source.items.push_back(path_value(collector_.picture(file)));
        if (source.items.size() < 2)
            source = source.items.empty() ? scene::text_value(reference) : Value(source.items[0]);
        const Value* given = textures.find(option.name);
        if (given == nullptr || !given->is(Value::Kind::table)) {
            textures.set(option.name, std::move(source));
            return;
        }
        erase_keys(table_in(textures, option.name), {"file", "texels", "size", "levels"});
        table_in(textures, option.name).set("source", std::move(source));
    }

    void apply_scene_options(const Camera& camera, Value& root) {
        for (const scene::Setting& setting : scene_.options.uniforms)
            table_in(root, "uniforms").set(setting.name, *setting.value);
        for (const scene::TextureSetting& texture : scene_.options.textures)
            put_texture(texture, table_in(root, "textures"));
        if (const std::optional<glm::ivec2> size = options_.size) {
            root.set("size", numbers_value({static_cast<double>(size->x), static_cast<double>(size->y)}));
            if (scene_.probes.empty()) erase_keys(root, {"probe"});
        }
        if (scene_.viewpoints[0].eye == nullptr || scene_.viewpoints[0].camera.eye == camera.eye) return;
        Value& table = table_in(root, "camera");
        table.set("eye", numbers_value({camera.eye.x, camera.eye.y, camera.eye.z}));
        table.set("target", numbers_value({camera.target.x, camera.target.y, camera.target.z}));
        table.set("near", scene::number_value(camera.near_plane));
        table.set("far", scene::number_value(camera.far_plane));
        if (camera.orthographic_height)
            table.set("orthographic", scene::number_value(*camera.orthographic_height));
    }

    static void write_out(const planning::Implied& implied, Value& draw) {
        Value& table = implied.table.empty() ? draw : table_in(draw, implied.table);
        if (table.find(implied.name) == nullptr) table.set(implied.name, implied.value);
    }

    const scene::Description& scene_;
    const SceneOptions& options_;
    const CopyOptions& how_;
    Assets& assets_;
    scene::FileCollector collector_;
    std::map<const Value*, const FileReference*> references_;
    std::map<const Value*, const scene::Object*> objects_;
    bool replaces_ports_ = false;
};

[[noreturn]] void refuse_with_first_error(const Diagnostics& diagnostics) {
    const auto error = std::ranges::find(diagnostics.all(), Severity::error, &Diagnostic::severity);
    throw Refusal(error != diagnostics.all().end()
                      ? *error
                      : Diagnostic{"cannot-copy", {}, "the scene does not compile"});
}

}  // namespace

FolderContents copy_scene(const SceneRef& ref, const SceneOptions& options, const Inspect& inspect,
                          Assets& assets, FileSet& files, Diagnostics& diagnostics, const CopyOptions& how) {
    if (ref.kind == SceneRef::Kind::shader_test)
        refuse("cannot-copy", {ref.files.at(0)}, "a shader_test file cannot be written as a scene file",
               "It needs no other file: copy it as it is.");
    const std::unique_ptr<scene::Description> scene =
        ref.kind == SceneRef::Kind::scene_file
            ? scene::describe_file(ref.files.at(0), options, files, diagnostics)
            : scene::describe_bare_shaders(scene::read_bare_shaders(ref.files, options, files, diagnostics),
                                           options, inspect, diagnostics);
    planning::PlanningRecord record;
    const std::optional<Plan> plan =
        scene ? planning::make_plan(*scene, inspect, assets, files, diagnostics, &record) : std::nullopt;
    if (!plan) refuse_with_first_error(diagnostics);
    return SceneCopier(*scene, options, how, files, assets).copy(*plan, record);
}

void write_folder(const std::filesystem::path& folder, const FolderContents& contents, bool overwrite) {
    std::error_code error;
    if (std::filesystem::exists(folder, error) && !std::filesystem::is_directory(folder, error))
        refuse("would-overwrite", {folder}, "this is a file, not a folder");
    for (const auto& entry : contents)
        if (!overwrite &&
            std::filesystem::exists(std::filesystem::symlink_status(real_path(folder) / entry.first, error)))
            refuse("would-overwrite", {folder / entry.first},
                   "this file exists already, so nothing was written",
                   "Choose another folder, or overwrite with --force.");
    StagedFiles staged;
    for (const auto& [name, bytes] : contents) staged.add(folder / name, bytes);
    staged.commit();
}

}  // namespace gsplay
