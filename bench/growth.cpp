#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

#include "bench/spawn.hpp"
#include "bench/table.hpp"
#include "common/base/files.hpp"
#include "tools/bench/timing.hpp"

namespace gsplay::bench {
namespace {

double resident_megabytes() {
    double total_pages = 0;
    double resident_pages = 0;
    std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
    return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

/// Drivers fill their own caches at first, so it starts from the end of a first, shorter run.
void measure_memory(std::string_view work, int rounds, const std::function<void(int)>& round) {
    const int warm_up = rounds / 2;
    for (int index = 0; index < warm_up; ++index) round(index);
    const double before = resident_megabytes();
    for (int index = 0; index < rounds; ++index) round(warm_up + index);
    const double after = resident_megabytes();
    print_row(fmt::format("memory after {}", work), "before", fmt::format("{:.0f} MB", after),
              fmt::format("{:.0f} MB", before), fmt::format("{:.2f}×", after / before), "1.05×",
              after <= before * 1.05);
}

void write_growth_shaders(const std::filesystem::path& folder, int edit) {
    write_file(folder / "dot.vert", R"(#version 330 core
        uniform float row = 0.0;
        void main() { gl_Position = vec4(gl_VertexID % 997 / 500.0 - 1.0, row + gl_VertexID % 991 / 1000.0, 0, 1); })");
    write_file(
        folder / "dot.frag",
        fmt::format(
            "#version 330 core\nout vec4 color;\nvoid main() {{ color = vec4(1, {} / 1000.0, 0, 1); }}",
            edit));
}

std::string dots_scene(int vertices, int draws, int width, int height) {
    std::string text = fmt::format("size = [{}, {}]\n", width, height);
    for (int draw = 0; draw < draws; ++draw)
        text += fmt::format(
            "[[draw]]\nshaders = ['dot.vert', 'dot.frag']\ntopology = 'points'\ncount = {}\nuniforms.row = "
            "{}\n",
            vertices, -0.9 * draw / draws);
    return text;
}

void measure_tenfold(const Setting& setting, std::string_view what,
                     const std::function<std::string(int)>& scene, bool many_scenes = false) {
    std::array<long, 2> kilobytes{};
    const auto trial = [&](int factor) -> Trial {
        // A process of ours would start with our own peak of memory, and one of GNU time's does not.
        const std::filesystem::path peak = setting.scratch / "peak";
        std::vector<std::string> command{"time", "--format=%M", "--output", peak, setting.gsplay, "compare"};
        for (int index = 0; index < (many_scenes ? 30 * factor : 1); ++index) {
            command.push_back(setting.scratch / fmt::format("times-{}-{}.toml", factor, index));
            write_file(command.back(), scene(factor));
        }
        return [&kilobytes, command, factor, peak] {
            const double seconds = time_program(command);
            std::ifstream(peak) >> kilobytes.at(factor > 1 ? 1 : 0);
            return seconds;
        };
    };
    print_ratio(fmt::format("time for ten times {}", what), "once", alternate(3, trial(10), trial(1)), 11);
    const double ratio = static_cast<double>(kilobytes[1]) / static_cast<double>(kilobytes[0]);
    print_row("memory for the same", "once", fmt::format("{} MB", kilobytes[1] / 1000),
              fmt::format("{} MB", kilobytes[0] / 1000), fmt::format("{:.2f}×", ratio), "11×", ratio <= 11);
}

}  // namespace

void measure_growth(const Setting& setting) {
    write_growth_shaders(setting.scratch, 0);
    measure_tenfold(setting, "500,000 vertices",
                    [](int factor) { return dots_scene(500'000 * factor, 1, 800, 600); });
    measure_tenfold(setting, "1,000 draws",
                    [](int factor) { return dots_scene(10, 1000 * factor, 800, 600); });
    measure_tenfold(setting, "3 million pixels",
                    [](int factor) { return dots_scene(10, 1, 4000, 750 * factor); });
    measure_tenfold(
        setting, "30 scenes", [](int) { return dots_scene(10, 1, 800, 600); }, true);

    const SceneRef scene{SceneRef::Kind::scene_file, "dots", {setting.scratch / "dots.toml"}};
    write_file(scene.files.front(), dots_scene(100, 3, 320, 240));
    Session session({});
    const auto reload = [&] {
        if (session.load(scene, {}).diagnostics.failed())
            throw std::runtime_error("the scene of dots does not load");
    };
    const auto frame = [&](int index) {
        session.draw_frame({.index = index});
        for (const Api api : {Api::gl, Api::vk}) (void)session.read(api, 0);
    };
    reload();
    measure_memory("10,000 frames", 10'000, frame);
    measure_memory("500 reloads", 500, [&](int edit) {
        write_growth_shaders(setting.scratch, edit);
        reload();
        frame(0);
    });
}

}  // namespace gsplay::bench
