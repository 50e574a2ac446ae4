// What the source pane's keys and buttons do.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "app/report/console.hpp"
#include "app/window/source/outside_editor.hpp"
#include "app/window/source/own_copy.hpp"
#include "app/window/state/window_state.hpp"
#include "tools/course/exercise.hpp"

namespace gsplay::window {
namespace {

/// Runs `work`, and tells the user why it failed, if it does.
void telling_of_failure(WindowState& state, const std::function<void()>& work) {
    try {
        work();
    } catch (const Refusal& refusal) {
        print(refusal.diagnostic);
        state.say(refusal.diagnostic.cause);
    } catch (const MachineError& error) {
        print(Diagnostic{.id = "machine-failed", .cause = error.what()});
        state.say(error.what());
    }
}

}  // namespace

Diagnostics WindowState::problems() const {
    Diagnostics all;
    for (const Severity severity : {Severity::error, Severity::warning})
        for (const Diagnostics* list : {&scene.diagnostics(), &checks.warnings()})
            for (const Diagnostic& found : list->all())
                if (found.severity == severity) all.add(found);
    return all;
}

std::size_t WindowState::warning_count() const {
    const Diagnostics all = problems();
    return std::ranges::count(all.all(), Severity::warning, &Diagnostic::severity);
}

void WindowState::toggle_source() {
    if (controls.source && controls.panels && !controls.gallery) {
        controls.source = false;
        return end_trace();
    }
    const Diagnostics all = problems();
    show_source(all.all().empty() ? Location() : all.all().front().where);
}

void WindowState::show_source(const Location& where) {
    if (!has_room_for_source) return say("The window is too small for the source pane");
    if (!controls.source) controls.sidebar_beside_source = shows_draws;
    controls.source = controls.panels = true;
    controls.gallery = false;
    sources.show(where);
}

void WindowState::save_sources() {
    if (sources.is_example()) return sources.edited().empty() ? void() : copy_example();
    for (SourceFile* file : sources.edited())
        telling_of_failure(*this, [&] {
            if (file->save()) return;
            show_source({file->path()});
            refuse(
                "changed-outside", {file->path()},
                fmt::format("{} was changed outside, so it was not saved", file->path().filename().string()),
                fmt::format("The typed text is in {}.", file->draft().string()));
        });
}

FolderContents WindowState::plain_copy() {
    SceneOptions copied = scene.request().options;
    copied.without_geometry_stage = false;
    FileSet read;
    Diagnostics warnings;
    const Inspect inspect = [this](ProgramSource& source, Diagnostics& found) {
        return session.inspect(source, found);
    };
    return copy_scene(scene.request().ref, copied, inspect, session.assets(), read, warnings);
}

void WindowState::copy_example() {
    telling_of_failure(*this, [this] {
        const std::optional<course::Lesson> mended = broken_lesson_of(scene.request().ref);
        FolderContents copy =
            mended ? exercise_folder(*mended, course::Version::start, session.assets()) : plain_copy();

        const std::vector<SourceFile*> edited = sources.edited();
        std::optional<std::filesystem::path> shown;
        if (const SourceFile* file = sources.shown(); file && !file->edited())
            shown = carry_into_copy(*file, copy);
        for (const SourceFile* file : edited) {
            const std::optional<std::filesystem::path> place = carry_into_copy(*file, copy);
            if (!place)
                refuse("changed-outside", {file->path()},
                       "the example was changed outside, so it was not copied");
            if (file == sources.shown()) shown = place;
        }
        const Controls before = controls;
        const std::filesystem::path folder = open_copy(copy, mended ? exercise_name(*mended) : scene_name());
        controls = before;
        sources.move_to_copy(scene.request(), {folder / shown.value_or("scene.toml"), sources.line});
    });
}

std::filesystem::path WindowState::open_copy(const FolderContents& contents, const std::string& name) {
    std::filesystem::path folder = unused_path(options.out / name);
    write_folder(folder, contents, false);
    drop({folder / "scene.toml"});
    fmt::print("copied to {}\n", folder.string());
    std::fflush(stdout);
    say(fmt::format("This is now your own copy, in {}", std::filesystem::absolute(folder).string()));
    return folder;
}

void WindowState::set_typing_aside(SourceFile& file) {
    telling_of_failure(*this, [&] { say("Your text is in " + file.set_aside().string()); });
}

void WindowState::edit_outside() {
    if (sources.shown() == nullptr) return;
    const bool copies = sources.is_example();
    if (copies) copy_example();
    if (sources.is_example()) return;
    const std::filesystem::path& file = sources.shown()->path();
    telling_of_failure(*this, [&] {
        const std::string editor = open_in_editor(file, sources.line);
        if (!copies) say(fmt::format("Opened {} in {}", file.filename().string(), editor));
    });
}

void WindowState::follow_load() {
    sources.follow(scene);
    checks.forget();
    targets.follow(scene.good().plan);
    const auto has_gone = [this](std::size_t draw) { return !plan() || draw >= plan()->draws.size(); };
    if (stepper.subject &&
        (has_gone(stepper.subject->draw) || std::ranges::any_of(stepper.subject->draws, has_gone)))
        end_trace();
    stepper.outdate();
}

}  // namespace gsplay::window
