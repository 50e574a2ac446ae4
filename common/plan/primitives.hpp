#pragma once

#include "common/plan/plan.hpp"

namespace gsplay {

/// What leaves the last stage before the rasteriser: points, lines or triangles.
Primitive final_primitive(Topology topology, const ProgramInterface& interface);
/// The same after the polygon mode.
Primitive rasterised_primitive(const Draw& draw, const ProgramInterface& interface);

/// The indices of a draw as a list, with each primitive's vertices in OpenGL's order. Restarts and
/// unfinished primitives are gone. Where a device starts a triangle's `gl_in` at its corner `rotation`, each
/// is turned back by as much. With `first_vertex_provokes`, a triangle starts at that vertex.
std::vector<std::uint32_t> list_indices(const Draw& draw, int rotation = 0,
                                        bool first_vertex_provokes = false);

}  // namespace gsplay
