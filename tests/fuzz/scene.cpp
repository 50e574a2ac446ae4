#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "common/plan/frame.hpp"
#include "common/scene/planning/planner.hpp"

namespace {

using namespace gsplay;

/// Stands for the compiler, so that every value finds something to set. A ".g" shader adds a geometry stage.
std::optional<ProgramInterface> declared_for_fuzzing(const ProgramSource& source, Diagnostics& /*unused*/) {
    ProgramInterface interface;
    interface.uniforms = {{"f", {}, "", "", {2}},
                          {"v", {Scalar::real, 3}},
                          {"MVP", {Scalar::real, 4, 4}},
                          {"faces", {Scalar::real, 4, 4, 6}},
                          {"normalMatrix", {Scalar::real, 3, 3}},
                          {"on", {source.ported ? Scalar::unsigned_integer : Scalar::boolean, 2}},
                          {"s[0].d", {Scalar::real64, 1, 1, 2}},
                          {"grid[0]", {Scalar::integer, 1, 1, 2}},
                          {"Block[1].m", {Scalar::real, 3, 2}, "Block[1]", "block"}};
    const bool samples = source.shaders.size() > 2;
    interface.samplers = {{.name = "map", .read = samples},
                          {.name = "cubes[0]", .kind = TextureKind::cube, .shadow = true, .read = samples}};
    interface.stages = {
        {Stage::vertex,
         {{"position", {Scalar::real, 4}}, {"turn", {Scalar::real, 2, 2, 2}}, {"id", {Scalar::integer}}},
         {{"outPosition", {Scalar::real, 3}}, {"outId", {Scalar::integer}}}}};
    if (std::ranges::count(source.shaders, Stage::geometry, &ShaderSource::stage) > 0)
        interface.geometry = GeometryLayout{.input = Primitive::lines};
    interface.stages.push_back({Stage::fragment, {}, {{"color", {Scalar::real, 4}}}});
    return interface;
}

/// A fuzzed scene opens no file, and makes no shape that is merely slow.
bool stays_in_memory(const scene::Description& scene) {
    const auto is_fine = [](const scene::Object& object) { return object.mesh && object.mesh->detail > 64; };
    return std::ranges::count(scene.references, scene::FileReference::Kind::asset,
                              &scene::FileReference::kind) == 0 &&
           std::ranges::none_of(scene.draws, is_fine) &&
           std::ranges::none_of(
               scene.object_lists,
               [&](const scene::ObjectList& list) { return std::ranges::any_of(list.objects, is_fine); }) &&
           std::ranges::none_of(
               scene.buffers, [](const scene::BufferEntry& buffer) { return buffer.initial_count > 10'000; });
}

void check_that_it_is_written_as_toml(const scene::Document& document) {
    try {
        scene::parse_document(scene::to_toml(document.root), "copy.toml");
    } catch (const Refusal&) {
        std::abort();
    }
}

}  // namespace

/// The input is a scene file, and after a zero byte the text of one `--set`.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static Assets assets(0);
    const std::string input(reinterpret_cast<const char*>(bytes), size);
    const std::size_t zero = input.find('\0');
    SceneOptions options;
    if (zero != std::string::npos) options.sets = {input.substr(zero + 1)};
    const auto read_nothing = [](const ShaderEntry& entry, const ShaderOptions& /*unused*/) {
        return ShaderSource{entry.file.extension() == ".g" ? Stage::geometry : Stage::vertex};
    };
    try {
        Diagnostics diagnostics;
        FileSet files;
        const auto document = scene::parse_document(input.substr(0, zero), "fuzzed.toml");
        const auto described = scene::describe_scene(document, options, read_nothing, diagnostics);
        check_that_it_is_written_as_toml(*document);
        if (!stays_in_memory(*described)) return 0;
        planning::PlanningRecord record;
        if (const auto plan =
                planning::make_plan(*described, declared_for_fuzzing, assets, files, diagnostics, &record))
            evaluate(*plan, {.time = 1, .uniforms = {{"v", {1, 2, 3}}}});
    } catch (const Refusal&) {
        return 0;
    }
    return 0;
}
