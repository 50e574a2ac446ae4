#pragma once

#include "common/scene/scene.hpp"

namespace gsplay {

/// The files that a scene or its options name, and those that these name in turn: includes, materials and
/// their pictures. It goes by the text alone and never fails, so it also finds what an option replaces, or
/// what an error keeps from being read. It may find more than the scene uses.
FileSet files_named_by(const SceneRef& ref, const SceneOptions& options);

}  // namespace gsplay
