#include "tests/window/support/playing.hpp"

#include <fmt/core.h>

#include <fstream>
#include <iostream>
#include <thread>

namespace gsplay::test {
namespace {

std::string patch_text(const Patch& patch) {
    return fmt::format("{} pixels from ({}, {}) to ({}, {})", patch.count, patch.from.x, patch.from.y,
                       patch.to.x, patch.to.y);
}

/// One of the numbers in /proc/PID/stat, counted from 1 as proc(5) does.
long process_figure(int pid, int field) {
    std::ifstream file(fmt::format("/proc/{}/stat", pid));
    std::string word;
    for (int at = 0; at < field; ++at) file >> word;
    return std::stol(word);
}

}  // namespace

std::string squares_fragment(const std::string& body) {
    return "#version 330 core\n"
           "uniform float level = 0.4;  // 0..1\n"
           "uniform float time;\n"
           "uniform sampler2D skin;\n"
           "out vec4 color;\n"
           "void main() {\n" +
           body + "\n}\n";
}

Files squares() {
    return {{"scene.toml", R"(size = [160, 120]
clear = [0, 0, 0.2]
textures.skin = { texels = [[1, 0.4, 0]] }
[[draw]]
shaders = ["a.vert", "a.geom", "a.frag"]
point_size = 2
attributes.position = [[-0.5, 0.5, 0.5], [0.5, -0.5, -0.5]]
)"},
            {"a.vert",
             "#version 330 core\nin vec3 position;\nvoid main() { gl_Position = vec4(position, 1); }\n"},
            {"a.geom", R"(#version 330 core
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
void main() {
    for (int corner = 0; corner < 4; ++corner) {
        gl_Position = gl_in[0].gl_Position + vec4(vec2(corner % 2, corner / 2) * 0.5 - 0.25, 0, 0);
        EmitVertex();
    }
}
)"},
            {"a.frag", squares_fragment("color = vec4(1, level, 0, 0.5);")}};
}

Patch patch_of(const Image& image, Rgb color) {
    Patch patch;
    const int red = color[0], green = color[1], blue = color[2];
    const std::uint8_t* bytes = image.bytes.data();
    for (int y = 0; y < image.height; ++y)
        for (int x = 0; x < image.width; ++x, bytes += 4) {
            if (bytes[0] != red || bytes[1] != green || bytes[2] != blue) continue;
            if (patch.count++ == 0) patch.from = {x, y};
            patch.from.x = std::min(patch.from.x, x);
            patch.to = {std::max(patch.to.x, x + 1), y + 1};
        }
    return patch;
}

void Playing::TearDown() {
    if (HasFailure() && gsplay) std::cerr << gsplay->out() << gsplay->err();
}

void Playing::write(const Files& files) const {
    for (const auto& [name, text] : files) folder.write(name, text);
}

void Playing::start(const std::vector<std::string>& arguments, Launch launch) {
    std::vector<std::string> words{gsplay_program().string(), "run", "--software"};
    if (validate) words.emplace_back("--validate");
    words.insert(words.end(), arguments.begin(), arguments.end());
    launch.folder = folder.path();
    gsplay.emplace(words, desk.on_display(launch));
    const bool opened = eventually([this] {
        window = desk.active_window();
        return desk.title(window).ends_with(" - gsplay") || !gsplay->running();
    });
    if (!opened || !gsplay->running()) throw std::runtime_error("no window opened: " + gsplay->err());
}

void Playing::close() {
    press({"Escape"});
    const Finished finished = gsplay->wait(std::chrono::seconds(60));
    EXPECT_EQ(finished.exit_code, 0) << finished;
    EXPECT_EQ(finished.err.find("slow frame"), std::string::npos) << finished;
}

void Playing::press(const std::vector<std::string>& keys) const {
    std::vector<std::string> words{"key"};
    words.insert(words.end(), keys.begin(), keys.end());
    desk.xdotool(words);
}

void Playing::type(const std::string& text) const {
    desk.xdotool({"type", "--", text});
}

void Playing::point_at(glm::ivec2 point) const {
    desk.xdotool(
        {"mousemove", "--window", std::to_string(window), std::to_string(point.x), std::to_string(point.y)});
}

void Playing::click(glm::ivec2 point, int button) const {
    point_at(point);
    desk.xdotool({"click", "--delay", "1", std::to_string(button)});
}

void Playing::drag(glm::ivec2 from, glm::ivec2 to, int button) const {
    point_at(from);
    desk.xdotool({"mousedown", std::to_string(button)});
    // The window manager holds the first press back until it has looked at it.
    static_cast<void>(falls_idle());
    point_at(to);
    desk.xdotool({"mouseup", std::to_string(button)});
}

testing::AssertionResult Playing::shows(Rgb color, int count) const {
    if (eventually([&] { return patch_of(pixels(), color).count == count; }))
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it shows " << patch_text(patch_of(pixels(), color));
}

testing::AssertionResult Playing::shows(Rgb color, const Patch& patch) const {
    if (eventually([&] { return patch_of(pixels(), color) == patch; })) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "it shows " << patch_text(patch_of(pixels(), color)) << ", not " << patch_text(patch);
}

testing::AssertionResult Playing::shows_some(Rgb color) const {
    return testing::AssertionResult(eventually([&] { return patch_of(pixels(), color).count > 0; }));
}

testing::AssertionResult Playing::shows_at(glm::ivec2 point, Rgb color) const {
    Rgb seen{-1, -1, -1};
    const bool shown = eventually([&] {
        const Image image = pixels();
        if (point.x < image.width && point.y < image.height) seen = pixel(image, point.x, point.y);
        return seen == color;
    });
    return testing::AssertionResult(shown) << "it shows " << testing::PrintToString(seen);
}

testing::AssertionResult Playing::is_titled(const std::string& part) const {
    const bool titled = eventually([&] { return desk.title(window).find(part) != std::string::npos; });
    return testing::AssertionResult(titled) << "its title is " << desk.title(window);
}

testing::AssertionResult Playing::prints(const std::string& part, int times) const {
    return testing::AssertionResult(eventually([&] {
        const std::string text = gsplay->out() + gsplay->err();
        int found = 0;
        for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
        return found >= times;
    }));
}

testing::AssertionResult Playing::falls_idle() const {
    return testing::AssertionResult(eventually([&] {
        const long before = processor_ticks();
        std::this_thread::sleep_for(std::chrono::milliseconds(400));
        return processor_ticks() == before;
    }));
}

std::vector<int> Playing::workers() const {
    std::vector<int> found;
    for (const auto& task :
         std::filesystem::directory_iterator(fmt::format("/proc/{}/task", gsplay->pid()))) {
        std::ifstream children(task.path() / "children");
        for (int child = 0; children >> child;) found.push_back(child);
    }
    return found;
}

long Playing::processor_ticks() const {
    return process_figure(gsplay->pid(), 14) + process_figure(gsplay->pid(), 15);
}

}  // namespace gsplay::test
