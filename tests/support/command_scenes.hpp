#pragma once

#include <nlohmann/json.hpp>

#include "common/image/reading.hpp"
#include "tests/support/process.hpp"

namespace gsplay::test {

/// A folder to run gsplay in, with shaders that fill the picture with the uniform `tint`, or with `spot` at
/// the pixel that is 3 from the left and 2 from the bottom.
class SceneFolder : public Scratch {
public:
    SceneFolder();

    /// An 8 by 8 scene. `top` goes before its draw, and `rest` after the draw's own keys.
    std::string scene(const std::string& name, const std::string& top = "",
                      const std::string& rest = "") const;
    /// The same, where Vulkan alone has another `spot`.
    std::string differing_scene(const std::string& name, const std::string& spot = "[1, 0, 0, 1]") const;
    /// One that takes minutes to draw.
    std::string slow_scene(const std::string& name) const;

    /// Runs gsplay here, with no display.
    [[nodiscard]] Launch launch() const;
    Finished gsplay(const std::vector<std::string>& arguments) const;
    Finished gsplay(std::initializer_list<Argument> arguments) const {
        return run_gsplay(arguments, launch());
    }
    /// The names of the files in a folder under this one, in order.
    [[nodiscard]] std::vector<std::string> files_in(const std::string& folder) const;
};

/// The scenes that `--json` printed.
nlohmann::json scenes_of(const Finished& finished);
std::vector<std::string> verdicts_of(const Finished& finished);
std::vector<std::string> diagnostic_ids(const nlohmann::json& scene);
/// The channels of a pixel of a picture file, from the top left.
std::vector<int> file_pixel(const std::filesystem::path& file, int x, int y);

}  // namespace gsplay::test
