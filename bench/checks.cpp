#include <fmt/core.h>

#include "bench/spawn.hpp"
#include "bench/table.hpp"
#include "common/base/files.hpp"

namespace gsplay::bench {
namespace {

/// Every draw divides by zero, so each is searched and not only screened.
Trial faulty_draws(const Setting& setting, int draws) {
    write_file(setting.scratch / "faulty.vert",
               "#version 330 core\nuniform float row;\n"
               "void main() { gl_Position = vec4(0.5 / gl_VertexID, row, 0, 1); }");
    write_file(setting.scratch / "faulty.frag",
               "#version 330 core\nout vec4 color;\nvoid main() { color = vec4(1); }");
    std::string text = "size = [64, 64]\n";
    for (int draw = 0; draw < draws; ++draw)
        text += fmt::format(
            "[[draw]]\nshaders = ['faulty.vert', 'faulty.frag']\ntopology = 'points'\ncount = 3\n"
            "depth_test = false\nuniforms.row = {}\n",
            0.9 * draw / draws);
    const std::filesystem::path scene = setting.scratch / fmt::format("faulty-{}.toml", draws);
    write_file(scene, text);
    return [&setting, scene] {
        return time_program({setting.gsplay, "compare", "--software", "--strict", scene}, 1);
    };
}

}  // namespace

void measure_checks(const Setting& setting) {
    const Trial checked = [&] { return time_program({setting.gsplay, "compare", "--software", "--strict"}); };
    const Trial unchecked = [&] {
        return time_program({setting.gsplay, "compare", "--software", "--no-checks"});
    };
    print_ratio("`compare` of the gallery, with checks", "`--no-checks`", alternate(3, checked, unchecked),
                1.5);
    print_ratio("checking 5,000 faulty draws", "500",
                alternate(3, faulty_draws(setting, 5000), faulty_draws(setting, 500)), 11);
}

}  // namespace gsplay::bench
