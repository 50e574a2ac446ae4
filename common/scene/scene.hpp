#pragma once

#include "common/assets/assets.hpp"
#include "common/plan/requirement.hpp"
#include "common/scene/file/options.hpp"

namespace gsplay {

/// What a SCENE on the command line stands for.
struct SceneRef {
    enum class Kind { scene_file, shader_files, shader_test };
    Kind kind = Kind::scene_file;
    std::string name{};                          ///< "05-coloured-houses", or the path as typed.
    std::vector<std::filesystem::path> files{};  ///< One, but for `shader_files`.
    bool shipped = false;                        ///< One of our examples.
};

/// A scene that was read, with its shaders assembled and not yet compiled.
struct Scene {
    /// Resolves the scene against what its programs declare. Adds the meshes and images it opens to `files`.
    [[nodiscard]] std::optional<Plan> plan(const Inspect& inspect, Assets& assets, FileSet& files,
                                           Diagnostics& diagnostics) const;

    std::string title;
    std::string description;  ///< What an example teaches.
    std::string exercise;     ///< One thing to try.
    int lesson = 0;           ///< The lesson whose exercise it answers, if any.
    std::vector<Requirement> requirements;
    /// A piglit file's program that must fail to link. Such a scene has no plan.
    std::optional<ProgramSource> must_not_link;
    /// A piglit file that links and probes nothing: it has no picture to judge.
    bool only_links = false;
    /// The work of `plan`. Throws `Refusal`.
    std::function<std::optional<Plan>(const Inspect&, Assets&, FileSet&, Diagnostics&)> make_plan;
};

/// Null after an error.
std::unique_ptr<Scene> read_scene(const SceneRef& ref, const SceneOptions& options, FileSet& files,
                                  Diagnostics& diagnostics);

/// The text of a piglit file as a scene. `file` only names it in messages. Throws `Refusal`.
std::unique_ptr<Scene> parse_shader_test(std::string_view text, const std::filesystem::path& file,
                                         const SceneOptions& options, Diagnostics& warnings);

/// The files that a scene or its options name, and those that these name in turn: includes, materials and
/// their pictures. It goes by the text alone and never fails, so it also finds what an option replaces, or
/// what an error keeps from being read. It may find more than the scene uses.
FileSet files_named_by(const SceneRef& ref, const SceneOptions& options);

}  // namespace gsplay
