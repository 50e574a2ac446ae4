#pragma once

#include "common/scene/planning/vertices.hpp"

/// A port's own draw call, from `[draw.vulkan]`. All throw `Refusal`.
namespace gsplay::planning {

/// For `ProgramSource::constants`.
std::map<std::string, double> port_constants(const scene::DrawEntry& entry, const ProgramInterface& port);

/// Gives a port that has its bindings the call that its table asks for, and checks that the data reaches.
/// `draw` is the original's.
void plan_port_call(const PlanBuilder& builder, const DrawItem& item, const std::vector<WantedInput>& inputs,
                    const Draw& draw, const std::vector<BufferLayout>& buffers, Port& port);

}  // namespace gsplay::planning
