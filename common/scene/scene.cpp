#include "common/scene/scene.hpp"

#include "common/assets/mesh/named_files.hpp"
#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/limits.hpp"
#include "common/base/private_files.hpp"
#include "common/scene/bare.hpp"
#include "common/scene/file/reading.hpp"
#include "common/scene/piglit/shader_test.hpp"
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

/// An error in a scene quotes its line.
void refuse_link_to_private_file(const std::filesystem::path& scene) {
    if (std::error_code error; std::filesystem::is_symlink(scene, error))
        refuse_private_file(scene, {scene.parent_path()},
                            lower_case_extension(real_path(scene)) == lower_case_extension(scene), {scene});
}

class FileScene : public Scene {
public:
    explicit FileScene(std::unique_ptr<scene::Description> described) : described_(std::move(described)) {
        title = described_->title;
        description = described_->description;
        exercise = described_->exercise;
        requirements = described_->requirements;
    }

    [[nodiscard]] std::optional<Plan> plan(const Inspect& inspect, Assets& assets, FileSet& files,
                                           Diagnostics& diagnostics) const override {
        return noting_refusal(diagnostics, [&] {
            return planning::make_plan(*described_, inspect, assets, files, diagnostics);
        });
    }

private:
    std::unique_ptr<scene::Description> described_;
};

/// Its geometry depends on what the shaders declare, so it is described only when it is planned.
class BareScene : public Scene {
public:
    BareScene(std::vector<ShaderSource> shaders, SceneOptions options)
        : shaders_(std::move(shaders)), options_(std::move(options)) {}

    [[nodiscard]] std::optional<Plan> plan(const Inspect& inspect, Assets& assets, FileSet& files,
                                           Diagnostics& diagnostics) const override {
        return noting_refusal(diagnostics, [&] {
            const auto described = scene::describe_bare_shaders(shaders_, options_, inspect, diagnostics);
            return described ? planning::make_plan(*described, inspect, assets, files, diagnostics)
                             : std::nullopt;
        });
    }

private:
    std::vector<ShaderSource> shaders_;
    SceneOptions options_;
};

}  // namespace

std::unique_ptr<scene::Description> scene::describe_file(const std::filesystem::path& file,
                                                         const SceneOptions& options, FileSet& files,
                                                         Diagnostics& warnings) {
    refuse_link_to_private_file(file);
    files.insert(file);
    const auto read = [&](const ShaderEntry& entry, const SceneOptions& all) {
        return read_shader(entry, all, files, warnings);
    };
    std::unique_ptr<Description> scene = describe_scene(
        parse_document(read_file(file, limits::scene_file_bytes), file), options, read, warnings);
    for (const FileReference& reference : scene->references)
        if (reference.kind == FileReference::Kind::asset)
            refuse_private_asset(reference.file, file.parent_path(), reference.value->where());
    return scene;
}

std::unique_ptr<Scene> read_scene(const SceneRef& ref, const SceneOptions& options, FileSet& files,
                                  Diagnostics& diagnostics) {
    return noting_refusal(diagnostics, [&]() -> std::unique_ptr<Scene> {
        if (ref.kind == SceneRef::Kind::shader_files)
            return std::make_unique<BareScene>(
                scene::read_bare_shaders(ref.files, options, files, diagnostics), options);
        if (ref.kind == SceneRef::Kind::shader_test) {
            refuse_link_to_private_file(ref.files.at(0));
            return read_shader_test(ref.files.at(0), options, files, diagnostics);
        }
        return std::make_unique<FileScene>(
            scene::describe_file(ref.files.at(0), options, files, diagnostics));
    });
}

}  // namespace gsplay
