#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "common/assets/mesh/shapes.hpp"
#include "common/scene/file/description.hpp"
#include "common/scene/file/vocabulary.hpp"
#include "tests/support/places.hpp"
#include "tests/unit/refused.hpp"

namespace gsplay::test {
namespace {

using nlohmann::json;
using SchemaWords = std::span<const std::string_view>;

const json& scene_schema() {
    static const json schema = json::parse(contents(source_folder() / "packaging/scene.schema.json"));
    return schema;
}

/// One of the schema's tables, and where it stands in `scene_around`.
struct SchemaTable {
    std::string name;
    SchemaWords keys;
    std::string place;
};

std::vector<SchemaTable> schema_tables() {
    namespace keys = scene::keys;
    return {{"", keys::scene, ""},
            {"draw", keys::draw, "/draw/0"},
            {"object", keys::object, "/objects/room/0"},
            {"shader", keys::shader, "/draw/0/shaders/0"},
            {"mesh", keys::mesh, "/objects/room/0/mesh"},
            {"frustum_cull", keys::frustum_cull, "/draw/0/frustum_cull"},
            {"blend", keys::blend, "/draw/0/blend"},
            {"sample_coverage", keys::sample_coverage, "/draw/0/sample_coverage"},
            {"patch_levels", keys::patch_levels, "/draw/0/patch_levels"},
            {"output", keys::output, "/draw/0/outputs/color"},
            {"attribute", keys::attribute, "/draw/0/attributes/position"},
            {"indices", keys::indices, "/draw/0/indices"},
            {"block", keys::block, "/draw/0/blocks/Lamps"},
            {"stencil", keys::stencil, "/draw/0/stencil"},
            {"stencil_face", keys::stencil_face, "/draw/0/stencil/front"},
            {"camera", keys::camera, "/lights/sun"},
            {"texture", keys::texture, "/textures/wood"},
            {"target", keys::target, "/targets/glow"},
            {"step", keys::step, "/draw/1"},
            {"surface", keys::surface, "/draw/1/target"},
            {"upload", keys::upload, "/draw/1/upload"},
            {"initial", keys::initial, "/targets/glow/initial"},
            {"depth_buffer", keys::depth_buffer, "/depth_buffer"},
            {"buffer", keys::buffer, "/buffers/sparks"},
            {"probe", keys::probe, "/probe/0"},
            {"compare", keys::compare, "/compare"},
            {"vulkan", keys::vulkan, "/draw/0/vulkan"}};
}

const json& definition_of(const SchemaTable& table) {
    return table.name.empty() ? scene_schema() : scene_schema()["definitions"][table.name];
}

/// A step of the kind that has this key or table.
json step_with(const std::string& part) {
    if (part == "surface") return {{"clear_depth", 1}, {"target", {{"name", "glow"}}}};
    if (part == "planes") return {{"blit", "screen.depth"}, {"target", "screen.depth"}};
    if (part == "upload") return {{"upload", json::object()}};
    if (part == "at") return {{"upload", "a.png"}};
    if (std::ranges::count(scene::keys::clear_step, part) > 0) return {{"clear_depth", 1}};
    return {{std::ranges::count(scene::keys::blit_step, part) > 0 ? "blit" : "generate_mipmaps", "glow"}};
}

/// A scene with one key set, and with the others that this key needs.
json scene_around(const SchemaTable& table, const std::string& key, const json& value) {
    json scene = json::parse(R"({
        "draw": [{"shaders": [{"file": "a.vert"}]}], "objects": {"room": [{"mesh": {"shape": "cube"}}]},
        "lights": {"sun": {}}, "targets": {"glow": {}}, "buffers": {"sparks": {}}, "textures": {"wood": {"srgb": true}},
        "probe": [{"at": [0, 0], "color": [0, 0, 0]}]})");
    if (table.place.starts_with("/draw/1"))
        scene["draw"][1] = step_with(table.name == "step" ? key : table.name);
    scene["targets"]["glow"]["levels"] = 2;
    json& within = scene[json::json_pointer(table.place)];
    if ((table.name == "upload" || table.name == "initial") && key != "source" && key != "file" &&
        key != "levels")
        within["texels"] = {0, 1};
    if (table.name == "target") within.erase("levels");
    if (table.name == "sample_coverage") within["value"] = 1;
    if ((table.name == "attribute" && key != "value") || table.name == "indices" || table.name == "block")
        within["file"] = "a.bin";
    if (key == "restart") within["indices"] = {0};
    if (table.name == "texture" && key == "size") within["texels"] = {0, 1};
    if (value.is_number() && ((table.name == "target" && key == "clear") || key == "color")) {
        scene["targets"]["glow"]["format"] = "depth";
        if (key == "color") within["target"] = "glow";
    }
    within[key] = value;
    return scene;
}

std::string json_as_toml(const json& value) {
    if (!value.is_structured()) return value.dump();
    std::vector<std::string> parts;
    for (const auto& item : value.items())
        parts.push_back((value.is_object() ? item.key() + " = " : "") + json_as_toml(item.value()));
    return value.is_object() ? fmt::format("{{{}}}", fmt::join(parts, ", "))
                             : fmt::format("[{}]", fmt::join(parts, ", "));
}

Diagnostic parser_verdict(const json& scene) {
    std::string text;
    for (const auto& item : scene.items())
        text += fmt::format("{} = {}\n", item.key(), json_as_toml(item.value()));
    return refused([&] {
        Diagnostics warnings;
        const auto read_nothing = [](const ShaderEntry&, const ShaderOptions&) { return ShaderSource(); };
        scene::describe_scene(scene::parse_document(text, "scene.toml"), {}, read_nothing, warnings);
    });
}

/// In the words of `json::type_name`.
std::set<std::string> types_allowed(const json& schema) {
    if (schema.contains("$ref"))
        return types_allowed(scene_schema()[json::json_pointer(schema["$ref"].get<std::string>().substr(1))]);
    if (schema.contains("type"))
        return {schema["type"] == "integer" ? "number" : schema["type"].get<std::string>()};
    std::set<std::string> types;
    for (const json& choice : schema.contains("anyOf") ? schema["anyOf"] : schema["allOf"])
        types.merge(types_allowed(choice));
    return types;
}

TEST(SceneSchema, HasTheKeysOfTheParserAndNoOthers) {
    for (const SchemaTable& table : schema_tables()) {
        std::vector<std::string> keys;
        for (const auto& property : definition_of(table)["properties"].items())
            keys.push_back(property.key());
        EXPECT_THAT(keys, testing::UnorderedElementsAreArray(table.keys.begin(), table.keys.end()))
            << table.name;
        EXPECT_EQ(definition_of(table)["additionalProperties"], false) << table.name;
        EXPECT_EQ(parser_verdict(scene_around(table, "no_such_key", 1)).id, "unknown-key") << table.name;
    }
}

TEST(SceneSchema, HasTheWordsOfTheParser) {
    namespace words = scene::words;
    std::vector<std::string_view> conventions(all_conventions.size());
    std::ranges::transform(all_conventions, conventions.begin(), &ConventionInfo::name);
    const std::map<std::string, SchemaWords> lists{{"stage", words::stage},
                                                   {"topology", words::topology},
                                                   {"comparison", words::comparison},
                                                   {"stencil_op", words::stencil_op},
                                                   {"cull", words::cull},
                                                   {"front_face", words::front_face},
                                                   {"provoking_vertex", words::provoking_vertex},
                                                   {"polygon_mode", words::polygon_mode},
                                                   {"blend_mode", words::blend_mode},
                                                   {"blend_op", words::blend_op},
                                                   {"blend_factor", words::blend_factor},
                                                   {"logic_op", words::logic_op},
                                                   {"origin", words::origin},
                                                   {"clip_depth", words::clip_depth},
                                                   {"raw_type", words::raw_type},
                                                   {"index_type", words::index_type},
                                                   {"filter", words::filter},
                                                   {"min_filter", words::min_filter},
                                                   {"plane", words::plane},
                                                   {"wrap", words::wrap},
                                                   {"border", words::border},
                                                   {"target_kind", words::target_kind},
                                                   {"format", words::format},
                                                   {"shape", shape_names},
                                                   {"convention", conventions}};
    for (const auto& [name, list] : lists)
        EXPECT_EQ(scene_schema()["definitions"].at(name + "_word")["enum"],
                  json(std::vector<std::string>(list.begin(), list.end())));
}

TEST(SceneSchema, AllowsForEachKeyTheTypesThatTheParserTakes) {
    const json samples = json::parse(R"([true, false, 1, "sun", [1, 1, 1], {}])");
    for (const SchemaTable& table : schema_tables())
        for (const auto& property : definition_of(table)["properties"].items()) {
            SCOPED_TRACE(table.name + "." + property.key());
            if (property.value().contains("$ref")) continue;
            std::set<std::string> accepted;
            for (const json& example : property.value().at("examples")) {
                const Diagnostic verdict = parser_verdict(scene_around(table, property.key(), example));
                EXPECT_EQ(verdict.id, "accepted") << verdict.cause;
                accepted.insert(example.type_name());
            }
            EXPECT_EQ(accepted, types_allowed(property.value()));
            for (const json& sample : samples) {
                if (accepted.contains(sample.type_name())) continue;
                EXPECT_NE(parser_verdict(scene_around(table, property.key(), sample)).id, "accepted")
                    << sample;
            }
        }
}

TEST(SceneReference, NamesEveryKey) {
    const std::string page = contents(source_folder() / "docs/scenes.md") +
                             contents(source_folder() / "docs/state.md") +
                             contents(source_folder() / "docs/textures.md");
    for (const SchemaTable& table : schema_tables())
        for (const std::string_view key : table.keys) EXPECT_NE(page.find(key), std::string::npos) << key;
}

}  // namespace
}  // namespace gsplay::test
