#include <fmt/core.h>

#include <fstream>

#include "bench/spawn.hpp"
#include "bench/table.hpp"

namespace gsplay::bench {
namespace {

std::vector<std::string> heavy_program(const Setting& setting, int draws, int megabytes) {
    return {setting.gsplay.parent_path() / "captured_finding",
            "case=heavy",
            "api=glx",
            "side=256",
            fmt::format("draws={}", draws),
            fmt::format("megabytes={}", megabytes)};
}

std::vector<std::string> with_words(std::vector<std::string> first, const std::vector<std::string>& more) {
    first.insert(first.end(), more.begin(), more.end());
    return first;
}

/// The program times itself. Its draws are tiny, which is the worst case for a hook on each.
void measure_frame_time(const Setting& setting) {
    const std::filesystem::path times = setting.scratch / "times";
    const std::vector<std::string> program =
        with_words(heavy_program(setting, 1000, 1), {"timed=200", "times=" + times.string(), "frames=202"});
    const auto trial = [&](const std::vector<std::string>& command) -> Trial {
        return [=] {
            time_program(command);
            double seconds = 0;
            std::ifstream(times) >> seconds;
            return seconds;
        };
    };
    const std::vector<std::string> capture{
        setting.gsplay, "capture", "--force", "-o", setting.scratch / "frame", "--frame", "201", "--"};
    print_ratio("a frame of 1,000 draws before the captured one", "the program alone",
                alternate(7, trial(with_words(capture, program)), trial(program)), 1.05);
}

void measure_capture_growth(const Setting& setting) {
    std::array<long, 2> kilobytes{};
    const auto trial = [&](int factor) -> Trial {
        const std::filesystem::path peak = setting.scratch / "peak";
        const std::vector<std::string> command =
            with_words({"time", "--format=%M", "--output", peak, setting.gsplay, "capture", "--force",
                        "--timeout", "600", "-o", setting.scratch / "large", "--"},
                       heavy_program(setting, 500 * factor, 50 * factor));
        return [&kilobytes, command, factor, peak] {
            const double seconds = time_program(command);
            std::ifstream(peak) >> kilobytes.at(factor > 1 ? 1 : 0);
            return seconds;
        };
    };
    print_ratio("capturing and proving 5,000 draws and 500 MB", "a tenth of both",
                alternate(1, trial(10), trial(1)), 11);
    const double ratio = static_cast<double>(kilobytes[1]) / static_cast<double>(kilobytes[0]);
    print_row("memory of the largest process for the same", "a tenth of both",
              fmt::format("{} MB", kilobytes[1] / 1000), fmt::format("{} MB", kilobytes[0] / 1000),
              fmt::format("{:.2f}×", ratio), "11×", ratio <= 11);
}

}  // namespace

void measure_capture(const Setting& setting) {
    measure_frame_time(setting);
    measure_capture_growth(setting);
}

}  // namespace gsplay::bench
