#include "common/scene/file/description.hpp"

#include <algorithm>
#include <charconv>

#include "common/assets/mesh/named_files.hpp"
#include "common/base/limits.hpp"
#include "common/base/paths.hpp"
#include "common/base/private_files.hpp"
#include "common/scene/file/sections.hpp"
#include "common/scene/file/vocabulary.hpp"

namespace gsplay::scene {
namespace {

/// The tables of `[[key]]`.
const std::vector<Value>& repeated_tables(const Value& value, std::string_view header) {
    if (value.is(Value::Kind::table))
        refuse("wrong-type", value.where(), fmt::format("'{}' is a list of tables", value.key),
               fmt::format("Write [[{}]], with double brackets.", header));
    return as_list(value);
}

void check_format(const Value& root) {
    const Value* format = root.find("format");
    if (format == nullptr) return;
    if (format->is(Value::Kind::number) && format->number > newest_format)
        refuse("newer-format", format->where(),
               fmt::format("this scene has format {}, and this gsplay reads up to format {}", format->number,
                           newest_format),
               "Install a newer gsplay.");
    as_whole(*format, 1, newest_format);
}

Requirement read_requirement(const Value& value) {
    const std::string& text = as_text(value);
    if (text.starts_with("GL_"))
        return {.kind = Requirement::Kind::extension, .name = text, .value = 1, .where = value.where()};
    const bool glsl = text.starts_with("GLSL ");
    double version = 0;
    const char* end = text.data() + text.size();
    if ((!glsl && !text.starts_with("GL ")) ||
        std::from_chars(text.data() + text.find(' ') + 1, end, version).ptr != end ||
        !(version >= 1 && version < 10))
        refuse("bad-value", value.where(), fmt::format("cannot read the requirement \"{}\"", text),
               R"(Write "GL 4.0", "GLSL 4.00" or an extension's name.)");
    return {.kind = glsl ? Requirement::Kind::glsl_version : Requirement::Kind::gl_version,
            .value = std::lround(version * (glsl ? 100 : 10)),
            .where = value.where()};
}

void check_camera(const Viewpoint& viewpoint, const Value& table) {
    const Camera& camera = viewpoint.camera;
    const auto refuse_at = [&](std::string_view key, const char* cause) {
        refuse("bad-camera", (table.find(key) != nullptr ? *table.find(key) : table).where(), cause);
    };
    if (camera.fov >= 180) refuse_at("fov", "'fov' is in degrees, and must be below 180");
    if (viewpoint.side == glm::vec3(0)) refuse_at("from", "'from' must be a direction, not zero");
    if (viewpoint.eye != nullptr && (viewpoint.side || table.find("zoom") != nullptr))
        refuse_at("eye", "'from' and 'zoom' place the eye, so they cannot stand beside 'eye'");
    if (camera.up == glm::vec3(0)) refuse_at("up", "'up' must be a direction, not zero");
    if (!camera.orthographic_height && camera.near_plane <= 0)
        refuse_at("near", "'near' must be above 0 in a perspective view");
    if (viewpoint.has_near && viewpoint.has_far && camera.far_plane <= camera.near_plane)
        refuse_at("far", "'far' must be beyond 'near'");
    const auto fixed = [](const Value* point) { return point == nullptr || !point->is_expression(); };
    if (viewpoint.eye != nullptr && fixed(viewpoint.eye) && fixed(viewpoint.target) &&
        camera.eye == camera.target)
        refuse_at("eye", "'eye' and 'target' are the same point, which gives no direction to look in");
}

Viewpoint read_viewpoint(const Value& table, bool may_follow) {
    check_keys(table, keys::camera);
    Viewpoint viewpoint{.name = table.key,
                        .eye = table.find("eye"),
                        .target = table.find("target"),
                        .has_near = table.find("near") != nullptr,
                        .has_far = table.find("far") != nullptr};
    Camera& camera = viewpoint.camera;
    for (const auto& [value, point] :
         {std::pair{viewpoint.eye, &camera.eye}, std::pair{viewpoint.target, &camera.target}})
        if (value != nullptr && !(may_follow && value->is_expression())) *point = as_vec3(*value);
    read_key(table, "from", viewpoint.side, as_vec3);
    read_key(table, "zoom", viewpoint.zoom, as_positive);
    read_key(table, "up", camera.up, as_vec3);
    read_key(table, "fov", camera.fov, as_positive);
    read_key(table, "aspect", camera.aspect, as_positive);
    read_key(table, "near", camera.near_plane, as_real);
    read_key(table, "far", camera.far_plane, as_positive);
    read_key(table, "left_handed", camera.left_handed, as_flag);
    if (const Value* height = table.find("orthographic"); height != nullptr && !height->is_false()) {
        viewpoint.fits_height = height->is(Value::Kind::boolean);
        camera.orthographic_height = viewpoint.fits_height ? 2 : as_positive(*height);
    }
    check_camera(viewpoint, table);
    return viewpoint;
}

void read_viewpoints(const Value& root, Description& scene) {
    const Value* camera = root.find("camera");
    scene.viewpoints = {camera != nullptr ? read_viewpoint(*camera, false) : Viewpoint{"camera"}};
    for (const Value& light : named_tables(root, "lights", limits::named_things)) {
        if (light.key == "camera")
            refuse("reserved-name", light.where(), "a light cannot be called 'camera'");
        scene.viewpoints.push_back(read_viewpoint(light, true));
    }
}

ObjectList read_object_list(const Value& tables, Description& scene) {
    if (tables.is(Value::Kind::list) && tables.items.empty()) refuse_kind(tables, "a list of objects");
    ObjectList list{tables.key};
    for (const Value& table : repeated_tables(tables, "objects." + tables.key)) {
        check_keys(table, keys::object);
        list.objects.push_back(read_object(table, scene));
        list.has_meshes = list.has_meshes || list.objects.back().mesh;
    }
    return list;
}

BufferEntry read_buffer(const Value& table) {
    check_keys(table, keys::buffer);
    BufferEntry buffer{table.key, &table};
    if (const Value* outputs = table.find("outputs"))
        for (const Value& name : one_or_more(*outputs)) buffer.outputs.push_back(as_text(name));
    std::optional<std::size_t> count;
    if (const Value* own = table.find("count")) count = as_count(*own, 0, limits::vertices);
    if (const Value* initial = table.find("initial")) {
        as_table(*initial);
        flatten_uniforms(*initial, "", buffer.initial);
    }
    for (Setting& output : buffer.initial) {
        output.name.erase(0, 1);
        const std::size_t length = as_list(*output.value).size();
        if (count && length != *count)
            refuse("unequal-attributes", output.value->where(),
                   fmt::format("'{}' has {} values, but the buffer starts with {} vertices", output.name,
                               length, *count));
        count = length;
    }
    buffer.initial_count = count.value_or(0);
    buffer.capacity = std::max(buffer.capacity, buffer.initial_count);
    if (const Value* capacity = table.find("capacity"))
        buffer.capacity =
            as_count(*capacity, std::max<std::size_t>(buffer.initial_count, 1), limits::vertices);
    return buffer;
}

Probe read_probe(const Value& table, const Description& scene) {
    check_keys(table, keys::probe);
    Probe probe{table.where()};
    if (const Value* name = table.find("target")) probe.target = index_named(*name, scene.targets, "target");
    const Value& at = required(table, "at");
    as_reals(at, 2, 2);
    probe.x = static_cast<int>(as_whole(at.items[0], 0, limits::picture_side));
    probe.y = static_cast<int>(
        as_whole(at.items[1], 0, std::int64_t{limits::picture_side} * limits::texture_layers));
    glm::ivec2 size(1);
    read_key(table, "size", size, read_size);
    probe.width = size.x;
    probe.height = size.y;
    if (const Value* tolerance = table.find("tolerance"))
        probe.tolerance = static_cast<float>(as_whole(*tolerance, 0, 255)) / 255;

    const Value& color = required(table, "color");
    const Format format = scene.targets[probe.target].shape.format;
    if (is_depth(format) || format == Format::r32f)
        probe.color = color.is(Value::Kind::list) ? as_reals(color, 1, 1) : std::vector{as_real(color)};
    else
        probe.color = as_reals(color, std::min(info(format).channels(), 3), 4);
    if (format == Format::rgba8 && (std::ranges::max(probe.color) > 1 || std::ranges::min(probe.color) < 0))
        refuse("bad-value", color.where(), "a colour's channels go from 0 to 1",
               "Divide 8-bit values by 255.");
    return probe;
}

void read_probes(const Value& tables, Description& scene, Diagnostics& warnings) {
    const bool has_own_size = scene.has_own_size;
    for (const Value& table : repeated_tables(tables, "probe")) {
        const Probe probe = read_probe(table, scene);
        if (!has_own_size) continue;
        const TargetEntry& target = scene.targets[probe.target];
        const int height = target.shape.height * target.shape.layers;
        if (probe.x + probe.width > target.shape.width || probe.y + probe.height > height)
            refuse("probe-outside", table.find("at")->where(),
                   fmt::format("the probe reaches outside the {}x{} picture, whose pixels count from 0",
                               target.shape.width, height));
        if (!target.compared || (target.samples > 1 && is_depth(target.shape.format)))
            refuse("conflicting-keys", probe.where,
                   fmt::format("'{}' is not compared, so it cannot be probed", target.name));
        scene.probes.push_back(probe);
    }
    if (!has_own_size && !tables.items.empty())
        warnings.warning("probes-skipped", tables.where(),
                         "the probes are not checked, since --size moves their pixels");
}

Tolerance read_tolerance(const Value& table) {
    check_keys(table, keys::compare);
    Tolerance tolerance;
    if (const Value* delta = table.find("max_delta")) {
        tolerance.max_delta = as_real(*delta);
        if (!(*tolerance.max_delta >= 0 && *tolerance.max_delta <= 255))
            refuse("bad-value", delta->where(), "max_delta must be from 0 to 255");
    }
    if (const Value* pixels = table.find("max_pixels"))
        tolerance.max_pixels =
            as_whole(*pixels, 0, std::int64_t{limits::picture_side} * limits::picture_side);
    if (const Value* reason = table.find("reason")) as_text(*reason);
    return tolerance;
}

void read_draws(const Value& tables, Reading& reading) {
    Description& scene = reading.scene;
    std::size_t total = 0;
    for (const Value& table : repeated_tables(tables, "draw")) {
        std::optional<std::size_t> objects;
        if (is_step(table))
            scene.steps.push_back(read_step(table, scene));
        else
            objects = scene.draws.emplace_back(read_draw(table, reading)).objects;
        total += objects ? scene.object_lists[*objects].objects.size() : 1;
        if (total > limits::draws)
            refuse("past-limit", table.where(),
                   fmt::format("the scene has more draws than the limit of {}", limits::draws));
    }
}

}  // namespace

std::span<const Value> named_tables(const Value& root, std::string_view key, std::size_t limit) {
    const Value* table = root.find(key);
    if (table == nullptr) return {};
    if (as_table(*table).size() > limit)
        refuse("past-limit", table->where(),
               fmt::format("the scene has {} {}, and the limit is {}", table->items.size(), key, limit));
    return table->items;
}

glm::ivec2 read_size(const Value& value) {
    const auto side = [&](Value number) {
        number.key = value.key;
        return static_cast<int>(as_count(number, 1, limits::picture_side));
    };
    if (value.is(Value::Kind::number)) return glm::ivec2(side(value));
    if (!value.is(Value::Kind::list) || value.items.size() != 2) refuse_kind(value, "[width, height]");
    return {side(value.items[0]), side(value.items[1])};
}

std::string name_of_entry(const Value& table, const Description& scene) {
    const std::string name = fmt::format("draw {}", scene.draws.size() + scene.steps.size() + 1);
    const Value* own = table.find("name");
    return own != nullptr ? fmt::format("{} ({})", name, as_text(*own)) : name;
}

std::filesystem::path read_path(const Value& value, FileReference::Kind kind, Description& scene) {
    const std::string& text = as_text(value);
    if (text.empty() || std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; }))
        refuse("bad-value", value.where(),
               "this is no file name: it is empty, or holds a tab or a line break",
               "Write paths with / and not \\.");
    const std::filesystem::path joined = scene.document->source.file.parent_path() / written_path(text);
    // The shorter spelling reads better, but ".." after a symbolic link leads elsewhere.
    std::filesystem::path file = normal_path(joined);
    std::error_code error;
    if (file != joined && std::filesystem::exists(joined, error) &&
        !std::filesystem::equivalent(file, joined, error))
        file = joined;
    scene.references.push_back({kind, &value, file});
    return file;
}

std::array<float, 4> read_color(const Value& value) {
    const std::vector<float> channels = as_reals(value, 3, 4);
    return {channels[0], channels[1], channels[2], channels.size() == 4 ? channels[3] : 1};
}

std::array<double, 4> read_exact_color(const Value& value) {
    std::array<double, 4> color{0, 0, 0, 1};
    const std::size_t count = as_reals(value, 3, 4).size();
    for (std::size_t i = 0; i < count; ++i) color.at(i) = value.items[i].number;
    return color;
}

float read_depth(const Value& value) {
    const float depth = as_real(value);
    if (depth < 0 || depth > 1) refuse("bad-value", value.where(), "a depth goes from 0 to 1");
    return depth;
}

std::unique_ptr<Description> describe_scene(std::shared_ptr<const Document> document,
                                            const SceneOptions& options, const ShaderReader& read,
                                            Diagnostics& warnings) {
    auto described = std::make_unique<Description>();
    Description& scene = *described;
    scene.document = std::move(document);
    const Value& root = scene.document->root;
    if (root.items.empty())
        refuse("empty-scene", root.where(), "the scene is empty",
               "`gsplay new DIR` writes one to start from.");
    check_format(root);
    check_keys(root, keys::scene);
    read_key(root, "title", scene.title, as_text);
    read_key(root, "description", scene.description, as_text);
    read_key(root, "exercise", scene.exercise, as_text);
    if (const Value* lesson = root.find("lesson")) scene.lesson = static_cast<int>(as_whole(*lesson, 1, 99));
    if (const Value* list = root.find("requirements"))
        for (const Value& text : one_or_more(*list)) scene.requirements.push_back(read_requirement(text));

    Reading reading{scene, options, read};
    if (const Value* list = root.find("include_folders"))
        for (const Value& folder : one_or_more(*list))
            reading.options.include_folders.push_back(
                read_path(folder, FileReference::Kind::include_folder, scene));
    read_targets(root, options, scene);
    scene.settings = read_settings(root, scene);
    read_viewpoints(root, scene);
    for (const Value& list : named_tables(root, "objects", limits::named_things))
        scene.object_lists.push_back(read_object_list(list, scene));
    for (const Value& table : named_tables(root, "buffers", limits::named_things))
        scene.buffers.push_back(read_buffer(table));
    if (const Value* table = root.find("vulkan")) {
        scene.vulkan = read_vulkan(*table, scene);
        for (const std::string_view key : keys::port_call)
            if (const Value* value = table->find(key))
                refuse("unknown-key", value->where(),
                       fmt::format("'{}' is for one draw, not for the scene", key),
                       "Move it to [draw.vulkan].");
    }
    read_key(root, "compare", scene.tolerance, read_tolerance);
    read_key(root, "supply", scene.supplies, as_flag);
    if (const Value* cause = root.find("incomplete"))
        warnings.warning(
            "incomplete-capture", cause->where(), "this is not the program's frame: " + as_text(*cause),
            "A verdict on it says nothing about what is missing. Delete the key to go on with the rest.");
    if (const Value* tables = root.find("probe")) read_probes(*tables, scene, warnings);
    if (const Value* tables = root.find("draw")) read_draws(*tables, reading);
    apply_options(options, scene);
    return described;
}

std::unique_ptr<Description> describe_file(const std::filesystem::path& file, const SceneOptions& options,
                                           FileSet& files, Diagnostics& warnings) {
    refuse_link_to_private_file(file);
    files.insert(file);
    const auto read = [&](const ShaderEntry& entry, const ShaderOptions& all) {
        return read_shader(entry, all, files, warnings);
    };
    std::unique_ptr<Description> scene = describe_scene(
        parse_document(read_file(file, limits::scene_file_bytes), file), options, read, warnings);
    for (const FileReference& reference : scene->references)
        if (reference.kind == FileReference::Kind::asset)
            refuse_private_asset(reference.file, file.parent_path(), reference.value->where());
    return scene;
}

}  // namespace gsplay::scene
