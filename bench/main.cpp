#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "app/system/process.hpp"
#include "bench/table.hpp"

namespace {

/// The path in an environment variable, where there is such a file.
std::filesystem::path existing(const char* variable) {
    const char* const path = std::getenv(variable);
    return path != nullptr && std::filesystem::exists(path) ? path : "";
}

}  // namespace

/// gsplay_bench SCRATCH_FOLDER [PART...]. bench/run finds the peers and sets the environment.
int main(int count, char** words) try {
    using namespace gsplay::bench;
    const std::vector<std::string> arguments(words + 1, words + count);
    const Setting setting{gsplay::system::program_file().parent_path() / "gsplay", arguments.at(0),
                          existing("PIGLIT_TESTS"), existing("SHADER_RUNNER"), existing("ODIFF")};
    const std::array<std::pair<std::string, void (*)(const Setting&)>, 7> parts{
        {{"commands", measure_commands},
         {"checks", measure_checks},
         {"diff", measure_diff},
         {"save", measure_save},
         {"frames", measure_frames},
         {"growth", measure_growth},
         {"capture", measure_capture}}};
    fmt::print(
        "| work | ours | against | theirs | result | at most |\n| --- | --- | --- | --- | --- | --- |\n");
    for (const auto& [name, measure] : parts)
        if (arguments.size() == 1 || std::ranges::count(arguments, name) > 0) measure(setting);
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
