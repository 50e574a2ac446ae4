#include <algorithm>
#include <bit>

#include "common/base/limits.hpp"
#include "common/scene/file/sections.hpp"
#include "common/scene/file/vocabulary.hpp"

namespace gsplay::scene {
namespace {

void read_target_size(const Value& table, glm::ivec2 size, TargetEntry& target) {
    read_key(table, "size", size, read_size);
    target.shape.width = size.x;
    target.shape.height = size.y;
    if (const Value* samples = table.find("samples")) {
        const std::size_t count = as_count(*samples, 1, limits::samples);
        if (!std::has_single_bit(count))
            refuse("bad-value", samples->where(), "'samples' must be 1, 2, 4, 8 or 16");
        target.samples = static_cast<int>(count);
    }
}

void read_target_clear(const Value& table, TargetEntry& target) {
    const Format format = target.shape.format;
    target.clear = is_depth(format) ? ClearColor{1} : ClearColor{0, 0, 0, 1};
    const Value* clear = table.find("clear");
    if (clear == nullptr) return;
    if (clear->is_false())
        target.clear = std::nullopt;
    else
        target.clear = is_depth(format) ? ClearColor{read_depth(*clear)} : read_exact_color(*clear);
    const bool normalised = info(format).encoding == Encoding::unorm || is_srgb(format);
    if (normalised && target.clear &&
        (std::ranges::max(*target.clear) > 1 || std::ranges::min(*target.clear) < 0))
        refuse("bad-value", clear->where(), "a colour's channels go from 0 to 1",
               "Divide 8-bit values by 255.");
}

/// The `level` and `layer` of a table.
Surface read_level_and_layer(const Value& table, std::size_t index, const Description& scene) {
    const TargetEntry& target = scene.targets[index];
    const auto among = [&](const Value& value, int count) {
        const std::int64_t number = as_whole(value, 0, INT32_MAX);
        if (number >= count)
            refuse("bad-value", value.where(),
                   fmt::format("'{}' has no {} {}: it has {}, counted from 0", target.name, value.key, number,
                               count));
        return static_cast<int>(number);
    };
    Surface surface{index};
    if (const Value* level = table.find("level")) surface.level = among(*level, target.levels);
    if (const Value* layer = table.find("layer"))
        surface.layer = among(*layer, target.shape.level(surface.level).layers);
    return surface;
}

/// For the last of the scene's targets.
void read_initial(const Value& table, Description& scene) {
    const Value* initial = table.find("initial");
    if (initial == nullptr) return;
    const std::size_t index = scene.targets.size() - 1;
    const auto is_table = [](const Value& item) { return item.is(Value::Kind::table); };
    const bool is_several = initial->is(Value::Kind::list) && std::ranges::any_of(initial->items, is_table);
    for (const Value& part : is_several ? std::span(initial->items) : std::span(initial, 1)) {
        if (is_table(part)) check_keys(part, keys::initial);
        Upload upload = read_upload(
            part, is_table(part) ? read_level_and_layer(part, index, scene) : Surface{index}, scene);
        if (is_table(part)) read_key(part, "at", upload.corner, read_corner);
        scene.targets[index].initial.push_back(std::move(upload));
    }
}

void read_target_kind(const Value& table, TextureShape& shape) {
    using enum TextureKind;
    constexpr std::array kinds{d2, cube, d2_array, d3, rectangle, d1, d1_array};
    if (const Value* kind = table.find("kind")) shape.kind = kinds.at(as_word(*kind, words::target_kind));
    if (const Value* layers = table.find("layers")) {
        shape.layers = static_cast<int>(as_count(*layers, 1, limits::texture_layers));
        if (table.find("kind") == nullptr) shape.kind = d2_array;
        if (!is_layered(shape.kind) || shape.kind == cube)
            refuse("conflicting-keys", layers->where(), "only an array or a 3D target has 'layers'");
    }
    if (shape.kind == cube) shape.layers = 6;
    read_key(table, "format", shape.format, read_format);
    if (!is_renderable(shape.format))
        refuse("bad-value", required(table, "format").where(),
               fmt::format("nothing can be drawn into the format {}", name_of(shape.format)));
    if (is_depth(shape.format) && shape.kind == d3)
        refuse("conflicting-keys", table.where(), "a 3D target holds no depth", "Make it an array.");
}

void read_target(const Value& table, Description& scene) {
    check_keys(table, keys::target);
    if (table.key == screen_name || table.key == "previous" || table.key == "material" ||
        table.key == "checker")
        refuse("reserved-name", table.where(), fmt::format("a target cannot be called '{}'", table.key));
    TargetEntry target{table.key, table.where()};
    TextureShape& shape = target.shape;
    read_target_kind(table, shape);
    const bool cube = shape.kind == TextureKind::cube;
    const TextureShape& screen = scene.targets[0].shape;
    read_target_size(table, cube ? glm::ivec2(512) : glm::ivec2(screen.width, screen.height), target);
    if (is_1d(shape.kind)) {
        if (const Value* size = table.find("size");
            size != nullptr && size->is(Value::Kind::list) && shape.height > 1)
            refuse("bad-value", size->where(), "a 1D target has one row");
        shape.height = 1;
    }
    read_target_clear(table, target);
    read_key(table, "compare", target.compared, as_flag);
    if (const Value* levels = table.find("levels")) {
        // Under a smaller --size, a target of the picture's size has fewer.
        const int most =
            scene.has_own_size ? shape.most_levels() : std::bit_width(unsigned{limits::picture_side});
        target.levels = std::min(static_cast<int>(as_whole(*levels, 1, most)), shape.most_levels());
    }
    if (cube && shape.width != shape.height)
        refuse("bad-value", table.where(), "a cube's faces must be square");
    if (target.samples > 1 && (shape.kind != TextureKind::d2 || target.levels > 1))
        refuse("conflicting-keys", table.where(), "only a 2D target of one level can be multisampled");
    scene.targets.push_back(std::move(target));
    read_initial(table, scene);
}

void read_screen(const Value& root, const SceneOptions& options, Description& scene) {
    TargetEntry& screen = scene.targets.emplace_back(TargetEntry{std::string(screen_name), root.where()});
    read_key(root, "color_format", screen.shape.format, read_format);
    if (with_alpha(without_srgb(screen.shape.format)) != Format::rgba8)
        refuse("bad-value", required(root, "color_format").where(),
               "the picture's format is rgba8, rgb8, srgb8_alpha8 or srgb8",
               "Draw into a target of another format, and blit that to the picture.");
    read_key(root, "as_window", scene.as_window, as_flag);
    read_target_size(root, {800, 600}, screen);
    read_target_clear(root, screen);
    read_initial(root, scene);
    const glm::ivec2 own_size(screen.shape.width, screen.shape.height);
    const glm::ivec2 size = options.size.value_or(own_size);
    if (std::min(size.x, size.y) < 1)
        refuse("bad-usage", {}, "--size needs a width and a height of at least 1");
    if (std::max(size.x, size.y) > limits::picture_side)
        refuse(
            "past-limit", {},
            fmt::format("--size is {}x{}, and the limit is {} a side", size.x, size.y, limits::picture_side));
    screen.shape.width = size.x;
    screen.shape.height = size.y;
    scene.has_own_size = size == own_size;
}

void add_screen_depth(const Value& table, Description& scene) {
    check_keys(table, keys::depth_buffer);
    const TargetEntry& screen = scene.targets[0];
    TargetEntry depth{std::string(screen_depth_name), screen.where, screen.shape, screen.samples, false};
    depth.shape.format = Format::depth32f_stencil8;
    read_key(table, "format", depth.shape.format, read_format);
    if (!is_depth(depth.shape.format))
        refuse("bad-value", required(table, "format").where(), "a depth buffer needs a format of depth");
    read_target_clear(table, depth);
    read_key(table, "compare", depth.compared, as_flag);
    scene.screen_depth = scene.targets.size();
    scene.targets.push_back(std::move(depth));
    read_initial(table, scene);
}

void check_attachments_agree(const Surface& first, const Surface& next, const Value& name,
                             const Description& scene) {
    const auto nature = [&](const Surface& surface) {
        const TargetEntry& target = scene.targets[surface.target];
        const TextureKind kind = surface.within(target.shape).kind;
        return fmt::format("is {} with {} and {} samples", is_1d(kind) ? "1D" : "2D",
                           is_layered(kind) ? "layers" : "no layers", target.samples);
    };
    if (nature(first) != nature(next))
        refuse("unequal-targets", name.where(),
               fmt::format("a draw's targets must agree, but '{}' {}, and '{}' {}",
                           scene.targets[first.target].name, nature(first), scene.targets[next.target].name,
                           nature(next)));
}

}  // namespace

TextureShape Surface::within(const TextureShape& whole) const {
    TextureShape shape = whole.level(level);
    if (!layer) return shape;
    return {is_1d(shape.kind) ? TextureKind::d1 : TextureKind::d2, shape.format, shape.width, shape.height};
}

std::vector<Surface> Attachments::all() const {
    std::vector<Surface> surfaces;
    for (const std::optional<Surface>& color : colors)
        if (color) surfaces.push_back(*color);
    if (depth) surfaces.push_back(*depth);
    return surfaces;
}

TextureShape shared_area(const std::vector<TextureShape>& shapes) {
    TextureShape area = shapes.front();
    for (const TextureShape& shape : shapes) {
        if (shape.kind != area.kind || shape.kind == TextureKind::d3)
            area.kind = is_layered(shape.kind) ? TextureKind::d2_array : TextureKind::d2;
        area.width = std::min(area.width, shape.width);
        area.height = std::min(area.height, shape.height);
        area.layers = std::min(area.layers, shape.layers);
    }
    return area;
}

void read_targets(const Value& root, const SceneOptions& options, Description& scene) {
    read_screen(root, options, scene);
    for (const Value& table : named_tables(root, "targets", limits::targets)) read_target(table, scene);
    if (const Value* table = root.find("depth_buffer")) add_screen_depth(*table, scene);
}

Surface read_surface(const Value& value, Description& scene) {
    const bool is_table = value.is(Value::Kind::table);
    if (is_table) check_keys(value, keys::surface);
    const Value& name = is_table ? required(value, "name") : value;
    if (as_text(name) == screen_depth_name &&
        std::ranges::count(scene.targets, name.text, &TargetEntry::name) == 0)
        add_screen_depth({}, scene);
    const std::size_t index = index_named(name, scene.targets, "target");
    return is_table ? read_level_and_layer(value, index, scene) : Surface{index};
}

Attachments read_attachments(const Value& table, Description& scene) {
    Attachments into;
    read_key(table, "srgb_write", into.srgb_write, as_flag);
    const Value* names = table.find("target");
    if (names == nullptr) {
        into.colors = {Surface{}};
        return into;
    }
    for (const Value& name : one_or_more(*names)) {
        if (into.colors.size() > limits::color_targets) break;
        if (name.is_false()) {
            into.colors.emplace_back();
            continue;
        }
        const Surface surface = read_surface(name, scene);
        const bool is_deep = is_depth(scene.targets[surface.target].shape.format);
        for (const Surface& earlier : into.all()) {
            check_attachments_agree(earlier, surface, name, scene);
            if (earlier == surface || (into.depth && is_deep))
                refuse("unequal-targets", name.where(),
                       "a draw takes each target once, and at most one for depth");
        }
        (is_deep ? into.depth : into.colors.emplace_back()) = surface;
    }
    if (into.colors.size() > limits::color_targets)
        refuse("past-limit", names->where(),
               fmt::format("a draw has at most {} colour targets", limits::color_targets));
    if (into.all().empty()) refuse_kind(*names, "a target's name, or a list of them");
    return into;
}

Clears read_clears(const Value& table, const Attachments& into, const DrawState& state,
                   const Description& scene) {
    Clears clears;
    read_key(table, "clear", clears.color, read_exact_color);
    read_key(table, "clear_depth", clears.depth, read_depth);
    if (const Value* stencil = table.find("clear_stencil"))
        clears.stencil = static_cast<std::uint32_t>(as_whole(*stencil, 0, 255));
    const std::optional<std::size_t> depth = into.depth                       ? into.depth->target
                                             : into.all().front().target == 0 ? scene.screen_depth
                                                                              : std::nullopt;
    if (depth && !has_stencil(scene.targets[*depth].shape.format) && (state.stencil || clears.stencil))
        refuse("no-stencil", (table.find("stencil") != nullptr ? *table.find("stencil") : table).where(),
               fmt::format("the target '{}' has no stencil", scene.targets[*depth].name),
               "Give it format = \"depth_stencil\".");
    return clears;
}

glm::ivec2 read_corner(const Value& value) {
    as_reals(value, 2, 2);
    return {as_whole(value.items[0], 0, limits::picture_side),
            as_whole(value.items[1], 0, limits::picture_side)};
}

Upload read_upload(const Value& value, Surface to, Description& scene) {
    TextureSetting texture = read_texture(value, {}, scene);
    TextureSource& source = texture.source;
    if (source.files.empty() && source.texels.empty())
        refuse("bad-value", value.where(), "a target is filled from files or 'texels'",
               "To fill it from another target, use a blit.");
    const TextureShape whole = scene.targets[to.target].shape;
    const TextureShape shape = to.within(whole);
    source.format = shape.format;
    if (is_cube(whole.kind) && !source.flip) source.flip = false;
    if (!source.size && !std::ranges::all_of(source.all_files(), is_picture_file))
        source.size = {shape.width, shape.height, source.files.size() > 1 ? 1 : shape.layers};
    return {value.where(), std::move(source), to};
}

}  // namespace gsplay::scene
