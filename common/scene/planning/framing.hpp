#pragma once

#include "common/assets/mesh/mesh.hpp"
#include "common/scene/file/description.hpp"

namespace gsplay::planning {

/// Fills in what the scene leaves open of a camera, so that it sees all of `bounds` in a picture of that
/// aspect. `camera` has the eye and target that the viewpoint gives.
Camera framed(const scene::Viewpoint& viewpoint, Camera camera, const std::optional<Bounds>& bounds,
              float aspect);

/// The viewpoint for a mesh that the scene was not made for: its own where the mesh suits it, and otherwise
/// one that frames the mesh.
scene::Viewpoint refitted_to_mesh(scene::Viewpoint viewpoint, const Bounds& bounds, float aspect);

}  // namespace gsplay::planning
