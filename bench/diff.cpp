#include <fmt/core.h>

#include "bench/spawn.hpp"
#include "bench/table.hpp"

namespace gsplay::bench {

void measure_diff(const Setting& setting) {
    if (setting.odiff.empty()) return print_not_measured("`diff`", "it needs ODIFF");
    constexpr int odiff_found_differences = 22;
    const std::string first = setting.scratch / "first.png";
    const std::string second = setting.scratch / "second.png";
    const std::string picture = setting.scratch / "difference.png";
    for (const auto& [name, size] : {std::pair{"1080p", "1920x1080"}, {"4K", "3840x2160"}}) {
        // Two shaded pictures that differ along their edges, as screenshots of a slightly wrong port do.
        time_program({setting.gsplay, "shot", "fur", "--api", "gl", "--size", size, "-o", first});
        time_program({setting.gsplay, "shot", "fur", "--api", "vk", "--size", size, "--without", "row-order",
                      "-o", second});
        for (const bool with_picture : {false, true}) {
            std::vector<std::string> ours{setting.gsplay, "diff", first, second};
            std::vector<std::string> theirs{setting.odiff, first, second};
            if (with_picture) {
                ours.insert(ours.end(), {"-o", picture});
                theirs.push_back(picture);
            }
            print_ratio(fmt::format("`diff` at {}{}", name, with_picture ? ", with a picture" : ""), "odiff",
                        alternate(
                            15, [&] { return time_program(ours, 1); },
                            [&] { return time_program(theirs, odiff_found_differences); }),
                        1.1);
        }
    }
}

}  // namespace gsplay::bench
