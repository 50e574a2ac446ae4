#include "app/window/state/live_course.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "app/options/scenes.hpp"
#include "app/report/console.hpp"
#include "app/window/state/window_state.hpp"
#include "common/base/limits.hpp"
#include "tools/course/exercise.hpp"

namespace gsplay::window {
namespace {

OpenLesson read_open_lesson(int number) {
    OpenLesson open{course::read_lesson(data_folder(), number)};
    FileSet files;
    Diagnostics shown_when_opened;
    if (const auto scene = read_scene(open.lesson.scene, {}, files, shown_when_opened)) {
        open.title = scene->title;
        open.description = scene->description;
    }
    for (const course::Passage& passage : open.lesson.code)
        open.code.push_back(excerpt_of(open.lesson, passage));
    open.drawing = from_svg(text_or_nothing(
        data_folder() / "docs" / "gallery" / (open.lesson.scene.name + ".svg"), limits::scene_file_bytes));
    return open;
}

/// A job on the window's devices, for the scene as its files have it.
Job course_job(Task task, const WindowState& state) {
    Job job{task,
            {.scene = {.size = state.scene.request().options.size}, .device = state.options.device},
            state.scene.request().ref};
    job.options.device.validate = false;
    job.options.no_checks = true;
    job.options.timeout = state.options.timeout;
    if (!state.session.gl() || !state.session.vk()) job.options.api = state.session.gl() ? Api::gl : Api::vk;
    return job;
}

std::optional<Reply> last_reply_of(Worker& worker) {
    while (std::optional<Reply> reply = worker.wait({}))
        if (!worker.busy()) return reply;
    return std::nullopt;
}

bool has_ports(const Plan& plan) {
    return std::ranges::any_of(plan.draws, [](const Draw& draw) { return draw.port.has_value(); });
}

}  // namespace

int lesson_number_of(const SceneRef& ref) {
    return ref.shipped
               ? static_cast<int>(std::strtol(ref.files.front().filename().string().c_str(), nullptr, 10))
               : 0;
}

std::optional<course::Lesson> broken_lesson_of(const SceneRef& ref) {
    if (!ref.shipped ||
        std::ranges::count(course::broken_scenes(data_folder()), ref.name, &SceneRef::name) == 0)
        return std::nullopt;
    return course::read_lesson(data_folder(), lesson_number_of(ref));
}

std::string exercise_name(const course::Lesson& lesson) {
    return "exercise-" + lesson.scene.name;
}

void LiveCourse::adopt(WindowState& state) {
    plan_ = state.scene.good().plan;
    const int answered = plan_ ? state.scene.good().scene->lesson : 0;
    const int number = answered != 0 ? answered : lesson_number_of(state.scene.request().ref);
    const bool same_lesson = open && open->lesson.number == number;
    if (!same_lesson) {
        open.reset();
        why_no_lesson.clear();
        try {
            if (number != 0) open = read_open_lesson(number);
        } catch (const Refusal& refusal) {
            why_no_lesson = refusal.diagnostic.cause;
        }
    }
    const bool was_answering = std::exchange(answering, answered != 0 && open) && same_lesson;
    mark.reset();
    if (!answering && std::exchange(chose_view_, false) && state.controls.view == View::gl)
        state.controls.view = View::side_by_side;
    if (!answering) return;
    if (!was_answering) {
        goal = {};
        painted_.reset();
        goal_failed_ = false;
        // The goal takes the room of the second picture, which only a port has need of.
        chose_view_ = !has_ports(*plan_) && state.controls.view == View::side_by_side;
        if (chose_view_) state.controls.view = View::gl;
    }
    marker_.start(course_job(Task::compare, state));
}

void LiveCourse::follow_goal(const WindowState& state) {
    if (std::optional<Reply> reply = last_reply_of(painter_); reply && painted_) {
        print(reply->result.diagnostics);
        goal_failed_ = reply->picture.bytes.empty();
        goal = std::move(reply->picture);
        goal_is_new = !goal_failed_;
        if (reply->result.verdict != Verdict::identical) painted_.reset();
    }
    if (!answering || goal_failed_ || painter_.busy()) return;
    // It follows the clock and the camera, and not the sliders.
    const FrameInput now = state.frame_input();
    const FrameInput wanted{.time = now.time, .index = now.index, .camera = now.camera};
    if (std::exchange(painted_, wanted) == wanted) return;
    Job job = course_job(Task::goal, state);
    job.options.api = job.options.api.value_or(Api::gl);
    job.options.exercise = open->lesson.number;
    job.frame = wanted;
    painter_.start(job);
}

void LiveCourse::follow(WindowState& state) {
    if (plan_ != state.scene.good().plan) adopt(state);
    follow_goal(state);
    std::optional<Reply> reply = last_reply_of(marker_);
    if (!reply || !answering) return;
    mark = std::move(reply->result);
    // With OpenGL alone, a port never runs.
    if (!state.session.vk() && has_ports(*plan_))
        mark->fail({"no-device", {}, "this exercise is about a port, so it takes Vulkan to mark it"});
    fmt::print("exercise {}: {}{}{}\n", open->lesson.number, standing(), mark->reason.empty() ? "" : ": ",
               mark->reason);
    std::fflush(stdout);
}

std::string_view LiveCourse::standing() const {
    return !answering ? "" : !mark ? "marking" : mark->verdict >= Verdict::close ? "solved" : "not yet";
}

const course::Contents& LiveCourse::contents() {
    if (contents_) return *contents_;
    try {
        return contents_.emplace(course::read_contents(data_folder()));
    } catch (const Refusal& refusal) {
        print(refusal.diagnostic);
        return contents_.emplace();
    }
}

void LiveCourse::start_exercise(WindowState& state) {
    const course::Lesson& lesson = open.value().lesson;
    const std::filesystem::path folder = exercise_name(lesson);
    try {
        std::error_code missing;
        const bool begun = std::filesystem::exists(folder / "scene.toml", missing);
        if (!begun)
            write_folder(folder, exercise_folder(lesson, course::Version::start, state.session.assets()),
                         false);
        state.drop({folder / "scene.toml"});
        if (state.has_room_for_source) state.show_source({});
        state.say(fmt::format("{} {}. Each save is marked.", begun ? "You had begun in" : "Your copy is in",
                              std::filesystem::absolute(folder).string()));
    } catch (const std::runtime_error& error) {
        state.say(
            fmt::format("Cannot write {}: {}", std::filesystem::absolute(folder).string(), error.what()));
    }
}

void LiveCourse::open_lesson(WindowState& state, int number) {
    if (const std::optional<std::size_t> entry = state.entry_of_lesson(number)) state.open(*entry);
    state.controls.gallery = false;
    panel = true;
}

}  // namespace gsplay::window
