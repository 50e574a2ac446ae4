#include <fmt/core.h>

#include <algorithm>

#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "app/report/console.hpp"
#include "app/window/state/live_pictures.hpp"
#include "common/base/path_text.hpp"
#include "common/image/png.hpp"
#include "tools/course/exercise.hpp"
#include "tools/course/marking.hpp"
#include "tools/inspect/blank.hpp"

namespace gsplay::commands {
namespace {

course::Lesson lesson_named_by(const Loaded& loaded, const SceneRef& ref) {
    return course::read_lesson(data_folder(), loaded.scene->lesson, {ref.files.front()});
}

/// The scene of `--against`, as it stands. One that was made from an exercise brings that exercise's rules.
course::Goal named_goal(Session& session, const Options& options, const Plan& answer) {
    const SceneRef ref = find_scene(options.against);
    const Loaded loaded = session.prepare(ref, options.scene);
    for (const Diagnostic& diagnostic : loaded.diagnostics.all())
        if (diagnostic.severity == Severity::error) throw Refusal(diagnostic);
    if (!loaded.plan || loaded.scene->only_links)
        refuse("no-picture", {ref.files.front()}, "this test only links, so it has no picture to be a goal");

    course::Goal goal{.plan = loaded.plan,
                      .tolerance = tolerance_with_options(loaded.plan->tolerance, options),
                      .forgives_edges = !options.max_pixels,
                      .moments = course::telling_moments(*loaded.plan, answer),
                      .needs_ports = loaded.scene->lesson != 0};
    if (options.time || options.frame > 0)
        goal.moments = {{.time = options.time.value_or(0), .index = options.frame}};
    if (loaded.scene->lesson != 0 && !goal.tolerance.max_delta)
        goal.tolerance.max_delta = lesson_named_by(loaded, ref).exercise.max_delta;
    return goal;
}

void add_marked_pictures(const course::Mark& mark, const Threshold& threshold, const Job& job,
                         SceneResult& result) {
    const auto add = [&](const char* role, const Image& picture) {
        result.pictures.push_back({job.options.out / fmt::format("{}-{}.png", job.names.out, role),
                                   encode_png(picture.view()), "", role});
    };
    add("goal", mark.goal);
    add("answer", mark.answer);
    add("misses", difference_picture(mark.goal.view(), mark.answer.view(), threshold));
}

}  // namespace

void mark_answer(Renderers& renderers, const Job& job, const Loaded& loaded, SceneResult& result) {
    const Options& options = job.options;
    Session& session = renderers.session();
    if (!loaded.plan || loaded.scene->only_links)
        return result.fail(
            {"no-picture", {job.scene.files.front()}, "this test only links, so it has no picture"});
    if (options.against.empty()) result.lesson = loaded.scene->lesson;
    const course::Goal goal =
        options.against.empty()
            ? course::goal_of(session, lesson_named_by(loaded, job.scene), *loaded.plan, options.scene)
            : named_goal(session, options, *loaded.plan);

    const course::Mark mark = course::mark(session, loaded.plan, goal, options.conventions);
    result.worsen(mark.verdict, mark.reason);
    renderers.add_validation(result);
    if (mark.goal.bytes.empty()) return;
    result.targets = {{"", mark.difference}};
    result.drawn = mark.drawn;
    if (!options.out.empty()) add_marked_pictures(mark, {goal.tolerance.max_delta.value_or(1)}, job, result);
    if (mark.verdict == Verdict::different && mark.drawn == 0 && should_draw_something(*loaded.plan))
        result.diagnostics.add(inspection::why_blank(session, loaded.plan, mark.moment, options.conventions));
}

std::vector<SceneResult> check_goal(const Options& options, const std::vector<SceneRef>& answers) {
    if (!options.golden.empty() || options.present || options.alpha)
        refuse("bad-usage", {}, "--against goes with none of --golden, --present and --alpha");
    if (options.arguments.empty())
        refuse("bad-usage", {}, "name the scenes to hold to the goal",
               "For example: gsplay compare class --against goal.toml");
    Job job{Task::compare, options, find_scene(options.against)};
    job.options.out.clear();
    job.options.no_checks = true;
    const SceneResult own = Worker().run(job).result;
    for (const Diagnostic& diagnostic : own.diagnostics.all())
        if (diagnostic.severity == Severity::error) throw Refusal(diagnostic);

    // One who handed in no scene must not drop out of the marks unseen.
    std::vector<SceneResult> missing;
    std::error_code no_folder;
    for (const std::string& argument : options.arguments)
        for (const auto& entry : std::filesystem::directory_iterator(argument, no_folder)) {
            const auto is_within = [&](const SceneRef& answer) {
                const std::filesystem::path& file = answer.files.front();
                return file == std::filesystem::path(argument) / "scene.toml" ||
                       !file.lexically_relative(entry.path()).generic_string().starts_with("../");
            };
            if (entry.is_directory(no_folder) && !entry.path().filename().string().starts_with('.') &&
                std::ranges::none_of(answers, is_within)) {
                missing.push_back({.name = path_text(entry.path())});
                missing.back().fail({"no-scenes", {entry.path()}, "this folder has no scene to mark"});
            }
        }
    std::ranges::sort(missing, {}, &SceneResult::name);
    return missing;
}

struct GoalPlayer::Playing {
    int lesson = 0;
    window::LivePictures pictures;
};

Reply GoalPlayer::draw(Renderers& renderers, const Job& job) {
    renderers.require_apis();
    Session& session = renderers.session();
    Reply reply;
    if (!playing_ || playing_->lesson != job.options.exercise) {
        if (playing_) playing_->pictures.release();
        playing_.reset();
        const int lesson = job.options.exercise.value();
        const auto plan =
            course::plan_goal(session, course::read_lesson(data_folder(), lesson), job.options.scene);
        if (!session.load(plan, {}, reply.result.diagnostics)) return reply;
        playing_ = std::shared_ptr<Playing>(new Playing{lesson, window::LivePictures(session)});
        playing_->pictures.start(plan);
    }
    playing_->pictures.submit(job.frame);
    playing_->pictures.collect();
    reply.picture = Image(*playing_->pictures.view(renderers.apis().front()));
    reply.result.verdict = playing_->pictures.behind() ? Verdict::close : Verdict::identical;
    return reply;
}

}  // namespace gsplay::commands
