#pragma once

#include <filesystem>
#include <glm/vec2.hpp>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "common/plan/plan.hpp"

namespace gsplay {

/// What a SCENE on the command line stands for.
struct SceneRef {
    enum class Kind { scene_file, shader_files, shader_test };
    Kind kind = Kind::scene_file;
    std::string name{};                          ///< "05-coloured-houses", or the path as typed.
    std::vector<std::filesystem::path> files{};  ///< One, but for `shader_files`.
    bool shipped = false;                        ///< One of our examples.
};

/// What the command line changes in a scene. The strings are as typed.
struct SceneOptions {
    std::optional<glm::ivec2> size{};
    std::vector<std::string> sets{};     ///< NAME=VALUE
    std::vector<std::string> defines{};  ///< NAME or NAME=VALUE
    std::vector<std::filesystem::path> include_folders{};
    std::string mesh{};                   ///< A file or a built-in shape.
    std::vector<std::string> textures{};  ///< NAME=FILE
    bool without_geometry_stage = false;
};

/// What a scene needs of the OpenGL device, known before anything is compiled.
struct Requirement {
    enum class Kind { gl_version, glsl_version, extension, limit };
    Kind kind = Kind::gl_version;
    std::string name{};  ///< Of the extension or limit.
    /// How the device's value must stand to `value`. An extension's value is 1 where it is offered, else 0.
    Comparison comparison = Comparison::greater_equal;
    std::int64_t value = 0;  ///< Versions as in `DeviceInfo`.
    Location where{};
};

/// Every file that was read or looked for, so that a change to any of them can reload the scene.
using FileSet = std::set<std::filesystem::path>;

/// Keeps decoded meshes and textures, and the vertex data made of them, while their files stay the same.
class Assets;
std::shared_ptr<Assets> make_assets();

/// A scene that was read, with its shaders assembled and not yet compiled.
class Scene {
public:
    virtual ~Scene() = default;

    /// Resolves the scene against what its programs declare. Adds the meshes and images it opens to `files`.
    [[nodiscard]] virtual std::optional<Plan> plan(const Inspect& inspect, Assets& assets, FileSet& files,
                                                   Diagnostics& diagnostics) const = 0;

    std::string title;
    std::string description;  ///< What an example teaches.
    std::string exercise;     ///< One thing to try.
    std::vector<Requirement> requirements;
    /// A piglit file's program that must fail to link. Such a scene has no plan.
    std::optional<ProgramSource> must_not_link;
    /// A piglit file that links and probes nothing: it has no picture to judge.
    bool only_links = false;
};

/// Null after an error.
std::unique_ptr<Scene> read_scene(const SceneRef& ref, const SceneOptions& options, FileSet& files,
                                  Diagnostics& diagnostics);

}  // namespace gsplay
