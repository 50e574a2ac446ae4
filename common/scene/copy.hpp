#pragma once

#include <set>

#include <map>
#include <optional>

#include "common/scene/scene.hpp"

namespace gsplay {

/// The bytes of files, by their paths within a folder.
using FolderContents = std::map<std::filesystem::path, std::string>;

/// What a copy adds to one draw: `vk_shaders` and a `[draw.vulkan]` table.
struct PortEntry {
    std::vector<std::filesystem::path> vk_shaders{};  ///< Relative to the copy's folder.
    Conventions conventions = Conventions::none();
    bool flipped_viewport = false;
    bool reorders_indices = false;

    // The port's own draw call, where it has a topology.
    std::optional<Topology> topology{};
    std::uint32_t vertices_per_primitive = 0;
    std::uint32_t primitives_per_workgroup = 0;
    std::map<std::string, std::string> storage{};
    std::map<std::string, std::uint32_t> room{};
};

/// How many pixels of one picture a copy lets differ, and why. With none, the scene's own tolerance stays.
struct Allowance {
    std::size_t pixels = 0;
    std::string reason{};
    std::set<std::string> left_out{};  ///< The targets that it does not compare.
};

struct CopyOptions {
    /// Where the shaders, includes, meshes and images go within the copy. The scene is always "scene.toml".
    std::filesystem::path subfolder{};
    /// By index in `Plan::draws`. The objects of one `[[draw]]` all take the entry of the first. Where there
    /// are any, they replace the scene's own ports.
    std::vector<std::optional<PortEntry>> ports{};
    Allowance allowance{};
};

/// A scene that draws the same as `ref` under `options` and needs no file outside its folder. Every input,
/// uniform and sampler that got its value unasked is written out, unless the shader initialises it. Adds the
/// files that it reads to `files`, and its warnings to `diagnostics`. Throws `Refusal`.
FolderContents copy_scene(const SceneRef& ref, const SceneOptions& options, const Inspect& inspect,
                          Assets& assets, FileSet& files, Diagnostics& diagnostics,
                          const CopyOptions& how = {});

/// Writes all or nothing. Unless `overwrite`, throws `Refusal` where one of the files exists already.
void write_folder(const std::filesystem::path& folder, const FolderContents& contents, bool overwrite);

}  // namespace gsplay
