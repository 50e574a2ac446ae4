#include "common/scene/scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/files.hpp"
#include "common/base/limits.hpp"
#include "common/base/private_files.hpp"
#include "common/scene/bare.hpp"
#include "common/scene/piglit/script.hpp"
#include "common/scene/planning/planner.hpp"

namespace gsplay {
namespace {

/// Gives the empty result where `work` refuses.
template <typename Work>
auto noting_refusal(Diagnostics& diagnostics, Work work) -> decltype(work()) {
    try {
        return work();
    } catch (const Refusal& refusal) {
        diagnostics.add(refusal.diagnostic);
        return {};
    }
}

/// A compiler's message may quote any part of a program, at any line of it.
void add_unquoted(const Diagnostics& found, const std::filesystem::path& scene,
                  const std::filesystem::path& foreign_file, Diagnostics& diagnostics) {
    for (Diagnostic diagnostic : found.all()) {
        if (!foreign_file.empty() &&
            (diagnostic.where.file != scene || diagnostic.id.starts_with("shader-"))) {
            diagnostic.where.text.clear();
            diagnostic.cause = fmt::format(
                "this message is held back, since it could quote {}, which lies outside the scene's folder "
                "and has no shader's ending",
                foreign_file.string());
            diagnostic.remedy = "To see it, name that file's folder with -I.";
        }
        diagnostics.add(std::move(diagnostic));
    }
}

std::unique_ptr<Scene> scene_of_file(const std::filesystem::path& file, const SceneOptions& options,
                                     FileSet& files, Diagnostics& diagnostics) {
    FileSet read;
    Diagnostics found;
    const std::shared_ptr<const scene::Description> described =
        noting_refusal(found, [&] { return scene::describe_file(file, options, read, found); });
    std::filesystem::path foreign_file;
    for (const std::filesystem::path& other : read)
        if (is_foreign_file(other, file, options.for_shaders())) foreign_file = other;
    files.merge(read);
    add_unquoted(found, file, foreign_file, diagnostics);
    if (!described) return nullptr;

    auto scene = std::make_unique<Scene>();
    scene->title = described->title;
    scene->description = described->description;
    scene->exercise = described->exercise;
    scene->lesson = described->lesson;
    scene->requirements = described->requirements;
    scene->make_plan = [=](const Inspect& inspect, Assets& assets, FileSet& opened, Diagnostics& told) {
        Diagnostics of_planning;
        std::optional<Plan> plan = noting_refusal(of_planning, [&] {
            return planning::make_plan(*described, inspect, assets, opened, of_planning);
        });
        add_unquoted(of_planning, file, foreign_file, told);
        return plan;
    };
    return scene;
}

/// Its geometry depends on what the shaders declare, so it is described only when it is planned.
std::unique_ptr<Scene> scene_of_shaders(const std::vector<ShaderSource>& shaders,
                                        const SceneOptions& options) {
    auto scene = std::make_unique<Scene>();
    scene->make_plan = [=](const Inspect& inspect, Assets& assets, FileSet& files, Diagnostics& diagnostics) {
        const auto described = scene::describe_bare_shaders(shaders, options, inspect, diagnostics);
        return described ? planning::make_plan(*described, inspect, assets, files, diagnostics)
                         : std::nullopt;
    };
    return scene;
}

std::unique_ptr<Scene> scene_of_script(const piglit::Script& script, bool passes_through) {
    auto scene = std::make_unique<Scene>();
    scene->title = script.file.stem().string();
    scene->requirements = script.requirements;
    const auto probe = std::ranges::find_if(script.commands, [](const auto& c) { return c.says("probe"); });
    if (std::ranges::count(script.commands, piglit::Verb::link_error, &piglit::Command::verb) > 0) {
        if (probe != script.commands.end())
            refuse("bad-command", probe->where, "a program that must not link leaves nothing to probe");
        scene->must_not_link = script.program;
        return scene;
    }
    scene->only_links = probe == script.commands.end();
    scene->make_plan = [=](const Inspect& inspect, Assets&, FileSet&,
                           Diagnostics& diagnostics) -> std::optional<Plan> {
        ProgramSource source = script.program;
        std::optional<ProgramInterface> interface = inspect(source, diagnostics);
        if (passes_through && interface && interface->geometry) {
            source = planning::with_pass_through({source, *interface}, inspect);
            interface = inspect(source, diagnostics);
        }
        if (!interface) return std::nullopt;
        return piglit::run_script(
            script, std::make_shared<Program>(Program{std::move(source), std::move(*interface)}));
    };
    return scene;
}

}  // namespace

std::optional<Plan> Scene::plan(const Inspect& inspect, Assets& assets, FileSet& files,
                                Diagnostics& diagnostics) const {
    if (must_not_link) return std::nullopt;
    return noting_refusal(diagnostics, [&] { return make_plan(inspect, assets, files, diagnostics); });
}

std::unique_ptr<Scene> read_scene(const SceneRef& ref, const SceneOptions& options, FileSet& files,
                                  Diagnostics& diagnostics) {
    return noting_refusal(diagnostics, [&] {
        if (ref.kind == SceneRef::Kind::shader_files)
            return scene_of_shaders(scene::read_bare_shaders(ref.files, options, files, diagnostics),
                                    options);
        const std::filesystem::path& file = ref.files.at(0);
        if (ref.kind == SceneRef::Kind::scene_file) return scene_of_file(file, options, files, diagnostics);
        refuse_link_to_private_file(file);
        files.insert(file);
        return parse_shader_test(read_file(file, limits::expanded_shader_bytes), file, options, diagnostics);
    });
}

std::unique_ptr<Scene> parse_shader_test(std::string_view text, const std::filesystem::path& file,
                                         const SceneOptions& options, Diagnostics& warnings) {
    if (!options.sets.empty() || !options.defines.empty() || !options.mesh.empty() ||
        !options.textures.empty())
        refuse("bad-usage", {file}, "a shader_test file takes no --set, -D, --mesh or --texture");
    piglit::Script script = piglit::parse_script(text, file);
    if (options.size && *options.size != script.size)
        warnings.warning("fixed-size", {file},
                         "--size is left out: the probes of a shader_test file fix its size");
    return scene_of_script(script, options.without_geometry_stage);
}

}  // namespace gsplay
