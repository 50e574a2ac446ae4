#pragma once

#include <fmt/core.h>

#include "common/base/spelling.hpp"
#include "common/scene/file/description.hpp"

/// The parts of `describe_scene`. All throw `Refusal`.
namespace gsplay::scene {

struct Reading {
    Description& scene;
    SceneOptions options;  ///< With the scene's own include folders.
    const ShaderReader& read_shader;
    std::map<std::string, std::size_t> known_shaders{};
};

/// The file that a text names, which is relative to the scene. It is noted in `Description::references`.
std::filesystem::path read_path(const Value& value, FileReference::Kind kind, Description& scene);
std::array<float, 4> read_color(const Value& value);
/// The same with all its digits, as an integer of 32 bits needs.
std::array<double, 4> read_exact_color(const Value& value);
float read_depth(const Value& value);
Format read_format(const Value& value);
glm::ivec2 read_size(const Value& value);
glm::ivec2 read_corner(const Value& value);
/// The members of a table of named things, or none where the scene has no such table.
std::span<const Value> named_tables(const Value& root, std::string_view key, std::size_t limit);

/// The picture, its depth buffer and `[targets]`.
void read_targets(const Value& root, const SceneOptions& options, Description& scene);
/// A target's name, or a table that also gives a level or layer.
Surface read_surface(const Value& value, Description& scene);
/// The `target` and `srgb_write` of a `[[draw]]`.
Attachments read_attachments(const Value& table, Description& scene);
/// The part that all of these have, from the bottom left.
TextureShape shared_area(const std::vector<TextureShape>& shapes);
/// Checks them against the attachments, as it does the stencil of `state`.
Clears read_clears(const Value& table, const Attachments& into, const DrawState& state,
                   const Description& scene);
/// A file, a list of them, or a table of a texture's texel keys.
Upload read_upload(const Value& value, Surface to, Description& scene);
/// Whether a `[[draw]]` is a step that has no shaders.
bool is_step(const Value& table);
void refuse_keys_of_steps(const Value& draw);
StepEntry read_step(const Value& table, Description& scene);
/// "draw 3 (sky)", for the next `[[draw]]`.
std::string name_of_entry(const Value& table, const Description& scene);

void flatten_uniforms(const Value& value, const std::string& name, std::vector<Setting>& settings);
/// The `uniforms` and `textures` of a table.
Settings read_settings(const Value& table, Description& scene);
/// A file, a list of them, or a table of a texture's keys, which the caller has checked.
TextureSetting read_texture(const Value& value, std::string name, Description& scene);
/// What a text says of a texture, where it starts with @. False for the name of a file.
bool read_texture_reference(std::string_view text, TextureSetting& texture);
VulkanTable read_vulkan(const Value& table, Description& scene);

std::vector<std::string> read_defines(const Value& value);
/// For a draw into so many colour targets, which have so many samples.
DrawState read_state(const Value& draw, std::size_t colors, int samples);
/// A table, or a list of them.
bool is_raw_attribute(const Value& value);
RawData read_raw_data(const Value& draw, Description& scene);
Object read_object(const Value& table, Description& scene);
/// After the targets, buffers, lights and lists of objects that it may name.
DrawEntry read_draw(const Value& table, Reading& reading);

/// Applies `--set`, `--texture` and `--mesh`.
void apply_options(const SceneOptions& options, Description& scene);

template <typename Entry>
std::size_t index_named(std::string_view name, const std::vector<Entry>& entries, std::string_view noun,
                        const Location& where) {
    std::vector<std::string_view> names;
    for (const Entry& entry : entries) {
        if (entry.name == name) return names.size();
        names.emplace_back(entry.name);
    }
    refuse("unknown-name", where, fmt::format("the scene has no {} '{}'", noun, name),
           suggestion(name, names, "names"));
}

template <typename Entry>
std::size_t index_named(const Value& name, const std::vector<Entry>& entries, std::string_view noun) {
    const std::string_view text = as_text(name);
    return index_named(text.substr(name.is_expression() ? 1 : 0), entries, noun, name.where());
}

}  // namespace gsplay::scene
