#pragma once

#include "common/scene/planning/buffers.hpp"

/// All throw `Refusal`.
namespace gsplay::planning {

/// Sets a draw's topology, indices and counts, and the item's `vertex_end`. `wanted` is what its program asks
/// for. False for a part of a mesh that cannot be drawn that way, such as lines as triangles.
bool choose_vertices(PlanBuilder& builder, DrawItem& item, const std::vector<Varying>& inputs,
                     std::optional<Topology> wanted, const std::vector<BufferLayout>& buffers, Draw& draw);

/// A vertex shader's input with the names under which the scene may feed it: a port's has the original's too.
struct WantedInput {
    const Varying& input;
    std::string_view other_name{};
    std::optional<Stream> stream{};
};

/// What the draw has for one input, if anything.
std::optional<AttributeBinding> feed_input(PlanBuilder& builder, const DrawItem& item,
                                           const WantedInput& wanted,
                                           const std::vector<BufferLayout>& buffers);

/// Feeds the inputs that are read.
std::vector<AttributeBinding> bind_attributes(PlanBuilder& builder, const DrawItem& item,
                                              const std::vector<WantedInput>& inputs,
                                              const std::vector<BufferLayout>& buffers);

}  // namespace gsplay::planning
