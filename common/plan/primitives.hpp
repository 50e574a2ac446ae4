#pragma once

#include "common/plan/plan.hpp"

namespace gsplay {

Topology list_of(Primitive primitive);
/// The vertices of one primitive that is not a patch.
int vertices_of(Primitive primitive);

/// The list topology with the same primitives.
Topology list_topology(Topology topology);

/// The indices of a draw as a list, with each primitive's vertices in OpenGL's order. Restarts and
/// unfinished primitives are gone. Where a device starts a triangle's `gl_in` at its corner `rotation`, each
/// is turned back by as much.
std::vector<std::uint32_t> list_indices(const Draw& draw, int rotation = 0);

}  // namespace gsplay
