#pragma once

#include "common/scene/planning/buffers.hpp"

namespace gsplay::planning {

/// Fills the storage blocks that a port reads, as `storage` says. `draw` is the original's. Throws `Refusal`.
std::vector<StorageBinding> bind_storage(PlanBuilder& builder, const DrawItem& item,
                                         const KnownProgram& original, const KnownProgram& port,
                                         const Draw& draw, const std::vector<BufferLayout>& buffers);

/// How many primitives one instance of the original's draw has. Throws `Refusal` where only the device knows.
std::size_t primitives_of(const scene::DrawEntry& entry, const Draw& draw);

/// The names by which a draw's table may mean its vertex data.
std::vector<std::string_view> attribute_names(const DrawItem& item, const std::vector<BufferLayout>& buffers);

}  // namespace gsplay::planning
