#pragma once

#include <unordered_set>

#include "common/scene/planning/formulas.hpp"
#include "common/scene/planning/planner.hpp"
#include "common/scene/planning/programs.hpp"
#include "common/scene/planning/raw_files.hpp"

namespace gsplay::planning {

/// A plan in the making, with what its draws share.
struct PlanBuilder {
    const scene::Description& scene;
    Assets& assets;
    FileSet& files;
    Diagnostics& diagnostics;
    PlanningRecord* record = nullptr;

    Plan plan{};
    Formulas formulas{};
    /// The uniforms of all programs that have a value of their own, for expressions that name them.
    std::map<std::string, const Uniform*, std::less<>> initialised{};
    /// The settings and attributes that something took. The others may be misspelt.
    std::unordered_set<const void*> used{};
    std::unordered_map<std::string, std::size_t> uniform_offsets{};
    std::size_t uniform_bytes = 0;
    /// Those that were warned of. One element stands for a whole array of structs.
    std::set<std::pair<std::filesystem::path, std::string>> unset_uniforms{};
    std::map<std::string, std::pair<ValueType, Words>> packed_lists{};
    RawFiles raw_files{files};
    /// Where a uniform stands that a raw block fills, by its declaration and the block's file and offset.
    std::map<std::tuple<const Uniform*, std::filesystem::path::string_type, std::size_t>, std::size_t>
        block_offsets{};

    /// A fault that is repeated in thousands of draws is reported for the first of them.
    [[nodiscard]] bool has_room_for_warnings() const { return diagnostics.all().size() < 100; }
    void warn(std::string id, Location where, std::string cause, std::string remedy = {}) {
        if (has_room_for_warnings())
            diagnostics.warning(std::move(id), std::move(where), std::move(cause), std::move(remedy));
    }
};

/// One draw of the plan: an entry of the scene, for one object and one part of its mesh.
struct DrawItem {
    const scene::DrawEntry& entry;
    std::size_t entry_index = 0;
    const scene::Object* object = nullptr;  ///< Null where the entry has no list of objects.
    const scene::Object* mesh_owner = nullptr;
    std::shared_ptr<const Mesh> mesh{};
    std::size_t part = 0;
    /// Where its values come from, the level that wins first.
    std::vector<const scene::Settings*> levels{};
    bool is_port = false;        ///< This is its Vulkan side.
    std::size_t vertex_end = 0;  ///< One more than the highest vertex that it reads.
};

inline void note_implied(PlanBuilder& builder, const DrawItem& item, std::string_view table,
                         const std::string& name, scene::Value value) {
    if (builder.record != nullptr && !item.is_port)
        builder.record->implied.push_back({item.entry_index, table, name, std::move(value)});
}

}  // namespace gsplay::planning
