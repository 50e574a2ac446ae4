#pragma once

#include "common/scene/copy.hpp"
#include "tools/course/lessons.hpp"
#include "tools/session.hpp"

/// An exercise's two scenes, made from its lesson's shipped files. Both functions throw `Refusal`.
namespace gsplay::course {

enum class Version { start, solution };

/// A folder that needs no file outside it. It holds no goal: its scene's `lesson` key names that.
FolderContents exercise_folder(const Lesson& lesson, Version version, Assets& assets);

/// The solution, which draws the goal. It is never written to a file.
std::shared_ptr<const Plan> plan_goal(Session& session, const Lesson& lesson, const SceneOptions& options);

}  // namespace gsplay::course
