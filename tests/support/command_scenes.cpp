#include "tests/support/command_scenes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gsplay::test {

SceneFolder::SceneFolder() {
    write("fill.vert",
          "#version 330 core\nin vec2 position;\nvoid main() { gl_Position = vec4(position, 0.0, 1.0); }\n");
    write("fill.frag", R"(#version 330 core
uniform vec4 tint = vec4(0, 1, 0, 1);
uniform vec4 spot = vec4(0, 1, 0, 1);
out vec4 color;
void main() { color = ivec2(gl_FragCoord.xy) == ivec2(3, 2) ? spot : tint; }
)");
}

std::string SceneFolder::scene(const std::string& name, const std::string& top,
                               const std::string& rest) const {
    write(name, fmt::format("size = [8, 8]\n{0}\n[[draw]]\nshaders = ['{1}/fill.vert', '{1}/fill.frag']\n"
                            "attributes.position = [[-1, -1], [3, -1], [-1, 3]]\n{2}\n",
                            top, path().string(), rest));
    return name;
}

std::string SceneFolder::differing_scene(const std::string& name, const std::string& spot) const {
    return scene(name, "[vulkan]\nuniforms.spot = " + spot);
}

std::string SceneFolder::slow_scene(const std::string& name) const {
    write("slow.frag", R"(#version 330 core
uniform int rounds = 60000;
out vec4 color;
void main() {
    float x = gl_FragCoord.x;
    for (int i = 0; i < rounds; ++i) x = sin(x) + cos(x * 1.5);
    color = vec4(x);
}
)");
    write(name,
          "size = [2048, 2048]\n[[draw]]\nshaders = ['fill.vert', 'slow.frag']\n"
          "attributes.position = [[-1, -1], [3, -1], [-1, 3]]\n");
    return name;
}

Launch SceneFolder::launch() const {
    return {{{"DISPLAY", std::nullopt}, {"WAYLAND_DISPLAY", std::nullopt}}, path()};
}

Finished SceneFolder::gsplay(const std::vector<std::string>& arguments) const {
    return run_gsplay(arguments, launch());
}

std::vector<std::string> SceneFolder::files_in(const std::string& folder) const {
    std::vector<std::string> names;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(path() / folder, missing))
        names.push_back(entry.path().filename().string());
    std::ranges::sort(names);
    return names;
}

nlohmann::json scenes_of(const Finished& finished) {
    return nlohmann::json::parse(finished.out).at("scenes");
}

std::vector<std::string> verdicts_of(const Finished& finished) {
    std::vector<std::string> verdicts;
    for (const nlohmann::json& scene : scenes_of(finished)) verdicts.push_back(scene.at("verdict"));
    return verdicts;
}

std::vector<std::string> diagnostic_ids(const nlohmann::json& scene) {
    std::vector<std::string> ids;
    for (const nlohmann::json& diagnostic : scene.at("diagnostics")) ids.push_back(diagnostic.at("id"));
    return ids;
}

std::vector<int> file_pixel(const std::filesystem::path& file, int x, int y) {
    const Image picture = read_picture(file);
    const std::uint8_t* pixel = picture.view().row(y) + x * picture.pixel_bytes();
    return {pixel, pixel + picture.pixel_bytes()};
}

}  // namespace gsplay::test
