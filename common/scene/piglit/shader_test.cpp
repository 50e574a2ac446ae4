#include "common/scene/piglit/shader_test.hpp"

#include <algorithm>

#include "common/base/files.hpp"
#include "common/base/limits.hpp"
#include "common/scene/piglit/runner.hpp"

namespace gsplay {
namespace {

class ShaderTestScene : public Scene {
public:
    explicit ShaderTestScene(piglit::Script script) : script_(std::move(script)) {
        title = script_.file.stem().string();
        requirements = script_.requirements;
        if (std::ranges::count(script_.commands, piglit::Verb::link_error, &piglit::Command::verb) > 0)
            must_not_link = script_.program;

        const auto probe =
            std::ranges::find_if(script_.commands, [](const auto& c) { return c.says("probe"); });
        only_links = !must_not_link && probe == script_.commands.end();
        if (must_not_link && probe != script_.commands.end())
            refuse("bad-command", probe->where, "a program that must not link leaves nothing to probe");
    }

    [[nodiscard]] std::optional<Plan> plan(const Inspect& inspect, Assets& /*assets*/, FileSet& /*files*/,
                                           Diagnostics& diagnostics) const override {
        if (must_not_link) return std::nullopt;
        ProgramSource source = script_.program;
        std::optional<ProgramInterface> interface = inspect(source, diagnostics);
        if (!interface) return std::nullopt;
        try {
            return piglit::run_script(
                script_, std::make_shared<Program>(Program{std::move(source), std::move(*interface)}));
        } catch (const Refusal& refusal) {
            diagnostics.add(refusal.diagnostic);
            return std::nullopt;
        }
    }

private:
    piglit::Script script_;
};

}  // namespace

std::unique_ptr<Scene> read_shader_test(const std::filesystem::path& file, const SceneOptions& options,
                                        FileSet& files, Diagnostics& warnings) {
    files.insert(file);
    return parse_shader_test(read_file(file, limits::expanded_shader_bytes), file, options, warnings);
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
    if (options.without_geometry_stage)
        std::erase_if(script.program.shaders,
                      [](const auto& shader) { return shader.stage == Stage::geometry; });
    return std::make_unique<ShaderTestScene>(std::move(script));
}

}  // namespace gsplay
