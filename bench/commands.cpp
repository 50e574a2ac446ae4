#include "bench/spawn.hpp"
#include "bench/table.hpp"

namespace gsplay::bench {
namespace {

double time_shader_runner(const Setting& setting, const std::filesystem::path& test,
                          const std::string& driver) {
    return time_program({"env", "PIGLIT_PLATFORM=surfaceless_egl", "LIBGL_ALWAYS_SOFTWARE=1",
                         "GALLIUM_DRIVER=" + driver, setting.shader_runner, test, "-auto", "-fbo"});
}

}  // namespace

void measure_commands(const Setting& setting) {
    if (setting.shader_runner.empty() || setting.piglit.empty())
        return print_not_measured("`compare`", "it needs SHADER_RUNNER and PIGLIT_TESTS");
    std::vector<std::filesystem::path> tests;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(setting.piglit))
        if (entry.path().extension() == ".shader_test") tests.push_back(entry.path());

    const Trial each_test = [&] {
        double seconds = 0;
        for (const std::filesystem::path& test : tests)
            seconds += time_shader_runner(setting, test, "llvmpipe");
        return seconds;
    };
    print_ratio("`compare` of " + std::to_string(tests.size()) + " piglit files, both APIs",
                "`shader_runner`, OpenGL alone",
                alternate(
                    3,
                    [&] {
                        return time_program({setting.gsplay, "compare", "--software", setting.piglit});
                    },
                    each_test),
                0.33);

    const std::filesystem::path one = setting.piglit / "glsl-1.50/execution/geometry-basic.shader_test";
    print_ratio("`compare 5` from cold", "one `shader_runner` test on llvmpipe and one on Zink",
                alternate(
                    21,
                    [&] {
                        return time_program({setting.gsplay, "compare", "--software", "5"});
                    },
                    [&] {
                        return time_shader_runner(setting, one, "llvmpipe") +
                               time_shader_runner(setting, one, "zink");
                    }),
                1);
}

}  // namespace gsplay::bench
