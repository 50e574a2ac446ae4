#include <fmt/core.h>

#include <cstdio>
#include <utility>

#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "app/report/console.hpp"
#include "common/base/text.hpp"
#include "tools/bench/houses.hpp"
#include "tools/bench/timing.hpp"
#include "tools/json.hpp"

namespace gsplay::commands {
namespace {

const char* key_of(Api api) {
    return api == Api::gl ? "gl" : "vk";
}

Json timing_json(Api api, const bench::FrameTiming& timing) {
    const auto to_json = [](const bench::Times& times) {
        return Json{{"median", times.median * 1e3}, {"p95", times.p95 * 1e3}};
    };
    const double rate = static_cast<double>(timing.primitives.value_or(0)) / timing.frame;
    return {{"api", key_of(api)},
            {"frames", timing.frames},
            {"cpu_ms", to_json(timing.cpu)},
            {"gpu_ms", timing.gpu ? to_json(*timing.gpu) : nullptr},
            {"frame_ms", timing.frame * 1e3},
            {"primitives_per_second", timing.primitives ? Json(rate) : nullptr},
            {"primitives", timing.primitives ? Json(*timing.primitives) : nullptr}};
}

std::string timing_line(const std::string& name, const Json& row) {
    const auto cells = [](const Json& times) -> std::string {
        if (times.is_null()) return "-";
        return fmt::format("{:9.3f} {:9.3f}", times["median"].get<double>(), times["p95"].get<double>());
    };
    const Json& rate = row["primitives_per_second"];
    return fmt::format("{:<36} {:<6} {} {:>19} {:9.3f} {:>13}\n", name,
                       name_of(row["api"] == "gl" ? Api::gl : Api::vk), cells(row["cpu_ms"]),
                       cells(row["gpu_ms"]), row["frame_ms"].get<double>(),
                       rate.is_null() ? "-" : fmt::format("{:.3f} M", rate.get<double>() / 1e6));
}

/// Has a worker time plans, and prints each row as it comes or keeps it for the JSON.
class BenchTable {
public:
    explicit BenchTable(const Options& options) : options_(options) {}

    /// For the rows that follow.
    void set_heading(std::string title) { heading_ = std::move(title); }

    /// `facts` start the JSON objects of the job's rows.
    void add(Job job, const Json& facts = {}) {
        if (diagnostics_.has("no-device")) return;
        job.options.device.for_timing = true;
        const Reply reply = worker_.run(job);
        const SceneResult& result = reply.result;
        add_device(Api::gl, result.devices.gl);
        add_device(Api::vk, result.devices.vk);
        if (!heading_.empty() && !json_["devices"].empty())
            say(fmt::format("\n{:<36} {:<6} {:>9} {:>9} {:>9} {:>9} {:>9} {:>13}\n",
                            std::exchange(heading_, {}), "API", "CPU ms", "95%", "GPU ms", "95%", "frame ms",
                            "primitives/s"));
        if (result.verdict == Verdict::skipped) {
            json_["skipped"].push_back({{"name", result.name}, {"reason", result.reason}});
            return say(fmt::format("{:<36} skipped: {}\n", result.name, one_line(result.reason)));
        }
        for (const Json& timing : reply.text.empty() ? Json::array() : Json::parse(reply.text)) {
            Json row = facts;
            row["name"] = result.name;
            row.update(timing);
            if (result.devices.via && timing["api"] == "vk") row["via"] = name_of(*result.devices.via);
            json_["results"].push_back(std::move(row));
            say(timing_line(result.name, timing));
        }
        exit_ = std::max(exit_, report(result.diagnostics, options_));
        diagnostics_.add(result.diagnostics);
    }

    /// Gives each row of the routes' study its frame time as a ratio to the geometry stage's.
    void add_route_ratios() {
        std::map<std::string, double> reference;
        std::string text;
        for (Json& row : json_["results"]) {
            const double time = row["frame_ms"];
            if (row["via"] == "geometry") reference[row["scene"]] = time;
            if (row["via"] == "geometry" || !reference.contains(row["scene"])) continue;
            row["ratio"] = time / reference[row["scene"]];
            text +=
                fmt::format("{:<36} {:6.2f}\n", row["name"].get<std::string>(), row["ratio"].get<double>());
        }
        if (!text.empty()) say("\nframe time as a ratio to the geometry stage's\n" + text);
    }

    [[nodiscard]] Exit finish() {
        json_["diagnostics"] = json_of(diagnostics_);
        if (options_.json) fmt::print("{}", json_text(json_));
        return json_["results"].empty() ? Exit::no_answer : exit_;
    }

private:
    void say(const std::string& text) const {
        if (options_.json) return;
        fmt::print("{}", text);
        std::fflush(stdout);
    }

    void add_device(Api api, const std::string& name) {
        if (!name.empty() && json_["devices"].emplace(key_of(api), name).second)
            say(fmt::format("{}: {}\n", name_of(api), name));
    }

    const Options& options_;
    Worker worker_;
    std::string heading_;
    Json json_{{"devices", Json::object()}, {"results", Json::array()}, {"skipped", Json::array()}};
    Diagnostics diagnostics_;
    Exit exit_ = Exit::yes;
};

Job houses_job(const Options& options, bench::HouseScene house_scene, std::string name) {
    house_scene.size = options.scene.size.value_or(house_scene.size);
    return {.task = Task::bench,
            .options = options,
            .scene = {.name = std::move(name)},
            .house_scene = house_scene};
}

void study_houses(BenchTable& table, const Options& options) {
    using enum bench::HouseMethod;
    table.set_heading("houses");
    for (const int houses : {1'000, 10'000, 100'000, 1'000'000})
        for (const bench::HouseMethod method : {geometry_shader, vertex_buffer, instancing})
            table.add(houses_job(options, {houses, method}, fmt::format("{} by {}", houses, name_of(method))),
                      {{"study", "houses"}, {"houses", houses}, {"method", name_of(method)}});
}

/// With the scenes named, or else with a frame that keeps both the CPU and the GPU busy.
void study_frames_in_flight(BenchTable& table, Options options, const std::vector<SceneRef>& scenes) {
    table.set_heading("frames in flight");
    options.api = Api::vk;
    for (int frames = 1; frames <= 3; ++frames) {
        options.device.frames_in_flight = frames;
        const std::string suffix = fmt::format(", {} in flight", frames);
        const Json facts{{"study", "frames-in-flight"}, {"frames_in_flight", frames}};
        if (scenes.empty())
            table.add(houses_job(options, {.houses = 2000, .draw_each = true}, "2000 draws" + suffix), facts);
        for (SceneRef scene : scenes) {
            scene.name += suffix;
            table.add({Task::bench, options, scene}, facts);
        }
    }
}

/// With the scenes named, or else with four that ask different things of a route.
void study_routes(BenchTable& table, Options options, std::vector<SceneRef> scenes) {
    table.set_heading("routes");
    options.api = Api::vk;
    if (scenes.empty())
        for (const std::string name : {"houses", "cubes", "grass", "sparse"})
            scenes.push_back(
                {.name = name, .files = {data_folder() / "shaders/bench/routes" / (name + ".toml")}});
    const std::optional<Via> only = options.scene.via;
    for (const SceneRef& scene : scenes) {
        for (const Via via : all_vias) {
            if (via != Via::geometry && only.value_or(via) != via) continue;
            options.scene.via = via;
            // As for an example, a route that the device lacks is skipped.
            table.add({Task::bench,
                       options,
                       {scene.kind, fmt::format("{} via {}", scene.name, name_of(via)), scene.files, true}},
                      {{"study", "routes"}, {"scene", scene.name}});
        }
    }
    table.add_route_ratios();
}

/// A message for each of many quick frames would show in their times.
bench::Budget budget_for(const Options& options, const Progress& progress) {
    const auto tell = [&, told_at = std::chrono::steady_clock::time_point(),
                       told = 0.0](double queued) mutable {
        const auto now = std::chrono::steady_clock::now();
        if (queued == told && now - told_at < std::chrono::duration<double>(options.timeout / 100)) return;
        progress({.grace = 2 * queued});
        told_at = now;
        told = queued;
    };
    return {options.frames, options.duration.value_or(0.5), options.time.value_or(0), tell};
}

}  // namespace

Reply time_scene(Renderers& renderers, const Job& job, const Progress& progress) {
    renderers.require_apis();
    Reply reply;
    SceneResult& result = reply.result;
    Loaded loaded;
    if (job.house_scene) {
        result = {.verdict = Verdict::passed, .devices = renderers.devices()};
        Plan houses = *bench::plan_houses(*job.house_scene, data_folder() / "shaders", renderers.session());
        houses.via = job.options.scene.via;
        loaded.plan = std::make_shared<const Plan>(std::move(houses));
        renderers.session().load(loaded.plan, {}, loaded.diagnostics);
        result.add(loaded.diagnostics);
    } else {
        result = renderers.load(job.scene, loaded);
    }
    if (result.verdict == Verdict::passed && !loaded.plan)
        result.fail({"nothing-to-draw", {job.scene.files.front()}, "this test draws nothing to time"});
    if (result.verdict != Verdict::passed) return reply;

    Json rows;
    for (const Api api : renderers.apis())
        rows.push_back(timing_json(api, bench::time_frames(renderers.session().require(api), *loaded.plan,
                                                           budget_for(job.options, progress))));
    reply.text = compact_json(rows);
    renderers.add_validation(result);
    return reply;
}

Exit bench(const Options& options) {
    if (options.study == "houses" && !options.arguments.empty())
        refuse("bad-usage", {}, "--study houses draws its own scenes", "Leave out the SCENE.");
    if (options.study == "frames-in-flight" && options.api == Api::gl)
        refuse("bad-usage", {}, "only Vulkan has frames in flight to choose", "Leave out --api gl.");
    if (options.study == "routes" && options.api == Api::gl)
        refuse("bad-usage", {}, "only Vulkan has routes to choose", "Leave out --api gl.");
    const std::vector<SceneRef> scenes = find_scenes(options.arguments);
    const bool both_studies = options.study.empty() && scenes.empty();
    BenchTable table(options);
    if (options.study.empty()) {
        table.set_heading("scene");
        for (const SceneRef& scene : scenes) table.add({Task::bench, options, scene});
    }
    if (options.study == "houses" || both_studies) study_houses(table, options);
    if (options.study == "frames-in-flight" || (both_studies && options.api != Api::gl))
        study_frames_in_flight(table, options, scenes);
    if (options.study == "routes") study_routes(table, options, scenes);
    return table.finish();
}

}  // namespace gsplay::commands
