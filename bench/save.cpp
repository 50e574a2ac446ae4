#include <fmt/core.h>

#include <fstream>
#include <thread>

#include "app/options/scenes.hpp"
#include "bench/spawn.hpp"
#include "bench/table.hpp"
#include "common/base/files.hpp"
#include "tools/bench/timing.hpp"

namespace gsplay::bench {

void measure_save(const Setting& setting) {
    const std::filesystem::path shaders = data_folder() / "shaders";
    const std::string geometry = read_file(shaders / "05-coloured-houses/houses.geom", 1 << 20);
    const std::array<std::filesystem::path, 3> stages{setting.scratch / "a.vert", setting.scratch / "a.geom",
                                                      setting.scratch / "a.frag"};
    write_file(stages[0], read_file(shaders / "coloured.vert", 1 << 20));
    write_file(stages[1], geometry);
    write_file(stages[2], read_file(shaders / "coloured.frag", 1 << 20));

    Spawned window({setting.gsplay, "run", stages[0], stages[1], stages[2]});
    window.read_until("loaded");
    int edits = 0;
    const Trial save = [&] {
        // Each save changes a number, so that no cache knows the shader.
        std::string edited = geometry;
        edited.replace(edited.rfind("0.4"), 3, fmt::format("0.4{:03}", ++edits));
        return seconds_of([&] {
            std::ofstream(stages[1]) << edited;
            window.read_until("reloaded");
        });
    };
    const Trial glslc = [&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(300));  // Until the window is idle again.
        double seconds = 0;
        for (const std::filesystem::path& stage : stages)
            seconds +=
                time_program({"glslc", "-fauto-map-locations", stage, "-o", setting.scratch / "stage.spv"});
        return seconds;
    };
    print_ratio("from a save to both new pictures in the window", "`glslc` on the three stages",
                alternate(21, save, glslc), 0.33);
}

}  // namespace gsplay::bench
