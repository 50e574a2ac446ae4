#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "app/report/console.hpp"
#include "app/report/results.hpp"
#include "app/system/captured_run.hpp"
#include "common/base/files.hpp"
#include "common/base/path_text.hpp"
#include "common/base/text.hpp"
#include "common/scene/file/document.hpp"
#include "tools/capture/proof.hpp"
#include "tools/capture/scene.hpp"
#include "tools/json.hpp"

namespace gsplay::commands {
namespace {

constexpr const char* capture_differs = "capture-differs";

/// X11's codes for the function keys are the same on every keyboard.
int key_code_of(const std::string& key) {
    if (key.empty()) return 0;
    const int number = std::stoi(key.substr(1));
    return number <= 10 ? 66 + number : 84 + number;
}

[[noreturn]] void refuse_frameless(const system::CapturedRun& run, const Options& options) {
    const std::string& program = options.arguments.front();
    const std::string swaps = counted(run.swaps, "frame");
    std::string when;
    std::string remedy;
    if (!run.took_library) {
        when = "and never loaded gsplay's library";
        remedy = "A program that is static, 32-bit, setuid or in a sandbox cannot be captured.";
    } else if (!run.made_context) {
        when = "before it made an OpenGL context";
        remedy =
            "It must draw through GLX or EGL, and needs a display. A launcher must pass on LD_PRELOAD and "
            "GSPLAY_CAPTURE.";
    } else if (run.swaps == 0) {
        when = "and never swapped buffers";
        remedy = "A frame ends at glXSwapBuffers or eglSwapBuffers.";
    } else if (options.captured_frame) {
        when = fmt::format("after {}, before frame {}", swaps, *options.captured_frame);
        remedy = "Frames are counted from 0, and many programs draw only when something changes.";
    } else if (!run.was_released) {
        when = fmt::format("after {}, before {}", swaps,
                           options.key.empty() ? "the time of --after" : "the key was pressed");
    } else if (options.after || !options.key.empty()) {
        when = fmt::format("after {}, and none that came late enough had a draw", swaps);
        remedy = "Many programs draw only when something changes: move the mouse over its window, or type.";
    } else {
        when = fmt::format("after {} with no draw", swaps);
        remedy = "A frame counts only once it is swapped. --frame N saves one that only clears or copies.";
    }
    if (run.ending) refuse("no-frame", {}, fmt::format("{} {} {}", program, *run.ending, when), remedy);
    refuse("timed-out", {}, fmt::format("{} timed out ({:g} s) {}", program, options.timeout, when),
           remedy + " --timeout gives it longer.");
}

/// Finds a wrong folder before the program runs, and not after the moment that the user waited for.
void check_capture_folder(const Options& options) {
    std::error_code error;
    if (std::filesystem::exists(options.out, error) && !std::filesystem::is_directory(options.out, error))
        refuse("would-overwrite", {options.out}, "this is a file, not a folder");
    for (const char* name : {capture::scene_file_name, capture::shown_file_name})
        if (!options.force &&
            std::filesystem::exists(std::filesystem::symlink_status(options.out / name, error)))
            refuse("would-overwrite", {options.out / name},
                   "this file exists already, so nothing was written",
                   "Choose another folder, or overwrite with --force.");
    StagedFiles().add(options.out / ".gsplay-trial", "");
}

/// The lines at the top of a scene that is not the program's frame.
std::string mark_text(const Diagnostics& faults) {
    if (faults.all().empty()) return {};
    std::string text;
    for (const Diagnostic& fault : faults.all())
        text += fmt::format("# Not the program's frame: {}.\n", one_line(fault.cause));
    scene::Value mark{.kind = scene::Value::Kind::table};
    mark.set("incomplete", scene::text_value(one_line(faults.all().front().cause)));
    return text + scene::to_toml(mark);
}

std::string scene_text(const capture::CapturedScene& scene, const Diagnostics& faults) {
    return mark_text(faults) + scene::to_toml(scene.root);
}

Job job_on_capture(Task task, const Options& options) {
    return {task, options, find_scene({path_text(options.out / capture::scene_file_name)})};
}

/// On the device that the program used, where the worker finds it.
Reply run_proof(const Options& options, const std::string& device) {
    Job job = job_on_capture(Task::prove_capture, options);
    job.options.api = Api::gl;
    if (!options.device.name.empty() || options.device.software) return Worker().run(job);
    job.options.device.name = device;
    Reply reply = Worker().run(job);
    job.options.device.name.clear();
    return reply.result.diagnostics.has("no-device") ? Worker().run(job) : reply;
}

Diagnostic difference_error(const Reply& proof, const capture::CapturedScene& scene,
                            const std::string& device, const Options& options) {
    const Difference& difference = proof.result.targets.front().difference;
    const std::string culprit = proof.text.empty()
                                    ? "no draw of the scene changes that pixel"
                                    : fmt::format("draw {} of the scene, {}, gives that pixel its colour",
                                                  proof.text, scene.calls.at(std::stoul(proof.text) - 1));
    return {
        capture_differs,
        {options.out / capture::scene_file_name},
        fmt::format("OpenGL's picture of the scene is not what the program showed: {}; {}",
                    difference_text(difference), culprit),
        proof.result.devices.gl == device
            ? "Look at it with `gsplay shot` and `gsplay diff`, against program.png."
            : fmt::format("The program drew on {}, and the scene on {}.", device, proof.result.devices.gl)};
}

/// What `check` finds in the shaders. An undefined value is a likely reason for one picture to differ from
/// the next.
Diagnostics shader_warnings(const Options& options) {
    const Reply checked = Worker().run(job_on_capture(Task::check, options));
    Diagnostics warnings;
    for (const Diagnostic& found : checked.result.diagnostics.all())
        if (found.severity == Severity::warning && found.where.file.filename() != capture::scene_file_name)
            warnings.add(found);
    return warnings;
}

/// Writes at the top of the scene why it could not be drawn, and moves the messages' lines down to match.
void mark_as_undrawn(const capture::CapturedScene& scene, const Options& options, Diagnostics& diagnostics) {
    const auto error = std::ranges::find(diagnostics.all(), Severity::error, &Diagnostic::severity);
    Diagnostics faults;
    faults.error(
        capture_differs, {},
        "it could not be drawn again" + (error == diagnostics.all().end() ? "" : ": " + error->cause));
    write_file(options.out / capture::scene_file_name, scene_text(scene, faults));
    const auto added = static_cast<int>(std::ranges::count(mark_text(faults), '\n'));
    const Diagnostics before = std::exchange(diagnostics, {});
    for (Diagnostic each : before.all()) {
        if (each.where.line > 0 && each.where.file.filename() == capture::scene_file_name)
            each.where.line += added;
        diagnostics.add(std::move(each));
    }
}

/// Writes the folder, and holds the scene to the program's picture. It gets `as_window` only where it needs
/// that.
SceneResult save_and_prove(capture::CapturedScene& scene, const std::string& device, const Options& options) {
    scene.files[capture::scene_file_name] = scene_text(scene, scene.unheld);
    write_folder(options.out, std::exchange(scene.files, {}), options.force);
    const auto differs = [](const Reply& proof) {
        return proof.result.verdict == Verdict::different && !proof.result.targets.empty();
    };
    Reply proof = run_proof(options, device);
    if (differs(proof) && !scene.unheld.failed()) {
        scene.root.set("as_window", {.kind = scene::Value::Kind::boolean, .number = 1});
        write_file(options.out / capture::scene_file_name, scene_text(scene, {}));
        proof = run_proof(options, device);
    }
    SceneResult result = proof.result;
    if (!differs(proof)) {
        if (result.targets.empty() && !scene.unheld.failed())
            mark_as_undrawn(scene, options, result.diagnostics);
        return result;
    }

    const Diagnostic error = difference_error(proof, scene, device, options);
    result.diagnostics.add(error);
    if (!scene.unheld.failed()) result.diagnostics.add(shader_warnings(options));
    Diagnostics faults = scene.unheld;
    faults.add(error);
    const glm::ivec2 pixel = result.targets.front().difference.worst.value_or(glm::ivec2());
    scene.root.set("probe",
                   scene::list_value({capture::probe_of(options.out / capture::shown_file_name, pixel)}));
    write_file(options.out / capture::scene_file_name, scene_text(scene, faults));
    return result;
}

}  // namespace

Reply prove_capture(Renderers& renderers, const Job& job) {
    renderers.require_apis();
    Reply reply;
    SceneResult& result = reply.result;
    const Loaded loaded = renderers.load_frame(job.scene, result);
    result.devices = renderers.devices();
    if (result.verdict == Verdict::error) {
        // That the frame cannot be drawn again is an answer.
        result.verdict = Verdict::different;
        return reply;
    }
    const capture::Proof proof =
        capture::prove(renderers.session(), *loaded.plan, job.options.out / capture::shown_file_name);
    result.verdict = verdict_of(proof.difference, 0);
    result.targets.push_back({"", proof.difference});
    result.drawn = proof.drawn;
    if (proof.draw) reply.text = std::to_string(*proof.draw);
    renderers.add_validation(result);
    return reply;
}

Exit capture_frame(const Options& options) {
    if (options.captured_frame.has_value() + options.after.has_value() + !options.key.empty() > 1)
        refuse("bad-usage", {}, "--frame, --after and --key each choose the frame, so give one of them");
    check_capture_folder(options);
    if (!options.key.empty())
        print_note(fmt::format("press F{} in the program's window", options.key.substr(1)));
    system::CapturedRun run =
        system::run_until_captured({options.arguments, options.captured_frame, options.after.value_or(0),
                                    key_code_of(options.key), options.timeout, options.json});
    if (!run.frame) refuse_frameless(run, options);
    const std::int64_t number = run.frame->number;
    const std::string device = run.frame->device;
    capture::CapturedScene scene = capture::write_scene(*run.frame);
    run.frame.reset();

    const bool is_written = !scene.files.empty();
    SceneResult result =
        is_written ? save_and_prove(scene, device, options) : SceneResult{.verdict = Verdict::different};
    const std::string replay(name_of(result.verdict));
    Diagnostics all = scene.unheld;
    all.add(result.diagnostics);
    result.diagnostics = all;
    if (scene.unheld.failed()) result.worsen(Verdict::different, scene.unheld.all().front().cause);

    if (is_written && scene.draws == 0)
        print_note("this frame has no draw; with no --frame, the first that has one is saved");

    print(result.diagnostics);
    const std::string file = path_text(options.out / capture::scene_file_name);
    if (options.json) {
        Json json = Json::parse(result_json(result));
        json.update({{"scene", is_written ? Json(file) : Json()}, {"frame", number}, {"draws", scene.draws}});
        fmt::print("{}", json_text(json));
    } else if (!is_written) {
        print_note("no draw of the frame could be held, so nothing was written");
    } else {
        fmt::print("wrote {}: frame {}, {}\n", file, number, counted(scene.draws, "draw"));
        if (const std::optional<Difference> difference = result.total())
            fmt::print("OpenGL against {}: {}, {}\n", capture::shown_file_name, replay,
                       difference_text(*difference));
        if (!result.diagnostics.failed())
            fmt::print("To see it on Vulkan: gsplay compare {}\n", path_text(options.out));
    }
    return exit_code(result, options);
}

}  // namespace gsplay::commands
