#pragma once

#include "app/window/state/sketch.hpp"
#include "app/worker/worker.hpp"
#include "tools/course/lessons.hpp"

namespace gsplay::window {

class WindowState;

/// A lesson with all that its panel shows.
struct OpenLesson {
    course::Lesson lesson;
    std::string title{};
    std::string description{};
    std::vector<course::Excerpt> code{};
    Sketch drawing{};
    std::size_t hints_shown = 0;  ///< One past the last shows the solution too.
};

/// The course in the window: the scene's lesson and, for an answer to an exercise, its goal and its mark. A
/// worker draws the goal and another marks, so neither holds up a frame.
class LiveCourse {
public:
    /// Call it for each frame.
    void follow(WindowState& state);
    /// A worker owes a reply, so `follow` has more to do.
    [[nodiscard]] bool busy() const { return painter_.busy() || marker_.busy(); }

    /// Opens the learner's copy of the lesson's exercise, in the working folder. It is made if it is not
    /// there.
    void start_exercise(WindowState& state);
    /// Opens a lesson's own scene, with the panel.
    void open_lesson(WindowState& state, int number);

    /// None where the course is missing or damaged, which leaves a plain gallery.
    [[nodiscard]] const course::Contents& contents();
    /// "solved", "not yet" or "marking". Empty for a scene that is no answer.
    [[nodiscard]] std::string_view standing() const;

    bool panel = false;
    /// How many entries of the gallery lie between the current one and the cards above and below it.
    int entries_up = 1;
    int entries_down = 1;

    std::optional<OpenLesson> open;
    std::string why_no_lesson;
    bool answering = false;
    std::optional<SceneResult> mark;  ///< Of the files as they were last saved.
    Image goal;
    bool goal_is_new = false;

private:
    void adopt(WindowState& state);
    void follow_goal(const WindowState& state);

    std::optional<course::Contents> contents_;
    std::shared_ptr<const Plan> plan_;
    Worker painter_;
    Worker marker_;
    std::optional<FrameInput> painted_;
    bool goal_failed_ = false;
    bool chose_view_ = false;
};

/// The number of a shipped scene's lesson, or 0.
int lesson_number_of(const SceneRef& ref);
/// The lesson of a shipped scene that is there to be mended. Throws `Refusal`.
std::optional<course::Lesson> broken_lesson_of(const SceneRef& ref);
/// Of the folder that a learner's copy goes into.
std::string exercise_name(const course::Lesson& lesson);

}  // namespace gsplay::window
