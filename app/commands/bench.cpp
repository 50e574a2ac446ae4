#include <fmt/core.h>

#include <cstdio>

#include "app/batch/result.hpp"
#include "app/bench/houses.hpp"
#include "app/bench/timing.hpp"
#include "app/catalogue.hpp"
#include "app/commands/commands.hpp"
#include "app/report/console.hpp"
#include "common/base/text.hpp"
#include "tools/json.hpp"

namespace gsplay::commands {
namespace {

/// Times plans, and prints each row as it comes or keeps it for the JSON.
class BenchTable {
public:
    explicit BenchTable(const Options& options) : options_(options) {}

    [[nodiscard]] std::unique_ptr<Session> open(std::optional<Api> api, int frames_in_flight) {
        DeviceOptions device = options_.device;
        device.frames_in_flight = frames_in_flight;
        device.for_timing = true;
        auto session = std::make_unique<Session>(SessionOptions{device, api != Api::vk, api != Api::gl});
        for (const Api wanted : {Api::gl, Api::vk}) {
            if (api.value_or(wanted) != wanted || json_["devices"].contains(key_of(wanted))) continue;
            const std::string& name = session->require(wanted).device().name;
            json_["devices"][key_of(wanted)] = name;
            say(fmt::format("{}: {}\n", name_of(wanted), name));
        }
        return session;
    }

    void heading(std::string_view title) const {
        say(fmt::format("\n{:<36} {:<6} {:>9} {:>9} {:>9} {:>9} {:>9} {:>13}\n", title, "API", "CPU ms",
                        "95%", "GPU ms", "95%", "frame ms", "primitives/s"));
    }

    /// Times the loaded plan on each open API. `facts` start its JSON objects.
    void add(Session& session, const Plan& plan, const std::string& name, const Json& facts = {}) {
        for (const Api api : {Api::gl, Api::vk}) {
            if (session.renderer(api) == nullptr) continue;
            const bench::FrameTiming timing = bench::time_frames(
                *session.renderer(api), plan,
                {options_.frames, options_.duration.value_or(0.5), options_.time.value_or(0)});
            add_row(name, api, timing, facts);
        }
        Diagnostics messages;
        session.collect_validation(messages);
        note(messages);
    }

    void add_scene(Session& session, const SceneRef& scene, const std::string& name, const Json& facts = {}) {
        Loaded loaded = session.load(scene, options_.scene, options_.conventions);
        if (const std::optional<std::string> reason = reason_to_skip(scene, loaded.diagnostics)) {
            json_["skipped"].push_back({{"name", name}, {"reason", *reason}});
            say(fmt::format("{:<36} skipped: {}\n", name, one_line(*reason)));
            return;
        }
        if (!loaded.plan && !loaded.diagnostics.failed())
            loaded.diagnostics.error("nothing-to-draw", {scene.files.front()},
                                     "this test draws nothing to time");
        note(loaded.diagnostics);
        if (!loaded.diagnostics.failed()) add(session, *loaded.plan, name, facts);
    }

    void add_town(Session& session, const bench::Town& town, const std::string& name, const Json& facts) {
        bench::Town sized = town;
        sized.size = options_.scene.size.value_or(town.size);
        const std::shared_ptr<const Plan> plan = bench::plan_town(sized, session);
        Diagnostics diagnostics;
        if (session.load(plan, {}, diagnostics)) add(session, *plan, name, facts);
        note(diagnostics);
    }

    void note(const Diagnostics& diagnostics) { exit_ = std::max(exit_, report(diagnostics, options_)); }

    [[nodiscard]] Exit finish() const {
        if (options_.json) fmt::print("{}", json_text(json_));
        return json_["results"].empty() ? Exit::no_answer : exit_;
    }

private:
    static const char* key_of(Api api) { return api == Api::gl ? "gl" : "vk"; }

    void say(const std::string& text) const {
        if (options_.json) return;
        fmt::print("{}", text);
        std::fflush(stdout);
    }

    void add_row(const std::string& name, Api api, const bench::FrameTiming& timing, Json row) {
        const auto to_json = [](const bench::Times& times) {
            return Json{{"median", times.median * 1e3}, {"p95", times.p95 * 1e3}};
        };
        const auto to_cells = [](const bench::Times& times) {
            return fmt::format("{:9.3f} {:9.3f}", times.median * 1e3, times.p95 * 1e3);
        };
        const double rate = static_cast<double>(timing.primitives.value_or(0)) / timing.frame;
        row["name"] = name;
        row["api"] = key_of(api);
        row["frames"] = timing.frames;
        row["cpu_ms"] = to_json(timing.cpu);
        row["gpu_ms"] = timing.gpu ? to_json(*timing.gpu) : nullptr;
        row["frame_ms"] = timing.frame * 1e3;
        row["primitives"] = row["primitives_per_second"] = nullptr;
        if (timing.primitives)
            row.update({{"primitives", *timing.primitives}, {"primitives_per_second", rate}});
        json_["results"].push_back(std::move(row));
        say(fmt::format("{:<36} {:<6} {} {:>19} {:9.3f} {:>13}\n", name, name_of(api), to_cells(timing.cpu),
                        timing.gpu ? to_cells(*timing.gpu) : "-", timing.frame * 1e3,
                        timing.primitives ? fmt::format("{:.3f} M", rate / 1e6) : "-"));
    }

    const Options& options_;
    Json json_{{"devices", Json::object()}, {"results", Json::array()}, {"skipped", Json::array()}};
    Exit exit_ = Exit::yes;
};

void time_scenes(BenchTable& table, const Options& options) {
    const std::vector<SceneRef> scenes = find_scenes(options.arguments);
    const std::unique_ptr<Session> session = table.open(options.api, options.device.frames_in_flight);
    table.heading("scene");
    for (const SceneRef& scene : scenes) table.add_scene(*session, scene, scene.name);
}

void study_houses(BenchTable& table, const Options& options) {
    using enum bench::HouseMethod;
    const std::unique_ptr<Session> session = table.open(options.api, options.device.frames_in_flight);
    table.heading("houses");
    for (const int houses : {1'000, 10'000, 100'000, 1'000'000})
        for (const bench::HouseMethod method : {geometry_shader, vertex_buffer, instancing})
            table.add_town(*session, {houses, method}, fmt::format("{} by {}", houses, name_of(method)),
                           {{"study", "houses"}, {"houses", houses}, {"method", name_of(method)}});
}

/// With the scenes named, or else with a frame that keeps both the CPU and the GPU busy.
void study_frames_in_flight(BenchTable& table, const Options& options) {
    for (int frames = 1; frames <= 3; ++frames) {
        const std::unique_ptr<Session> session = table.open(Api::vk, frames);
        if (frames == 1) table.heading("frames in flight");
        const Json facts{{"study", "frames-in-flight"}, {"frames_in_flight", frames}};
        if (options.arguments.empty()) {
            table.add_town(*session, {.houses = 2000, .draw_each = true},
                           fmt::format("2000 draws, {} in flight", frames), facts);
            continue;
        }
        for (const SceneRef& scene : find_scenes(options.arguments))
            table.add_scene(*session, scene, fmt::format("{}, {} in flight", scene.name, frames), facts);
    }
}

}  // namespace

Exit bench(const Options& options) {
    if (options.study == "houses" && !options.arguments.empty())
        refuse("bad-usage", {}, "--study houses draws its own scenes", "Leave out the SCENE.");
    if (options.study == "frames-in-flight" && options.api == Api::gl)
        refuse("bad-usage", {}, "only Vulkan has frames in flight to choose", "Leave out --api gl.");
    const bool both_studies = options.study.empty() && options.arguments.empty();
    BenchTable table(options);
    if (options.study.empty() && !both_studies) time_scenes(table, options);
    if (options.study == "houses" || both_studies) study_houses(table, options);
    if (options.study == "frames-in-flight" || (both_studies && options.api != Api::gl))
        study_frames_in_flight(table, options);
    return table.finish();
}

}  // namespace gsplay::commands
