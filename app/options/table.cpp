#include "app/options/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "common/base/limits.hpp"
#include "common/base/text.hpp"

namespace gsplay {
namespace {

using Text = const std::string&;

template <typename Number>
std::optional<Number> number_between(std::string_view text, Number least, Number most) {
    if (text.starts_with('+')) text.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc() && end == text.data() + text.size() && number >= least && number <= most)
        return number;
    return std::nullopt;
}

template <typename Number>
Number number_option(Text text, Number least, Number most) {
    if (const std::optional<Number> number = number_between(text, least, most)) return *number;
    throw std::invalid_argument(
        fmt::format("a {}number from {} to {}", std::is_integral_v<Number> ? "whole " : "", least, most));
}

std::size_t count_option(Text text, std::size_t least) {
    return number_option<std::size_t>(text, least, 1'000'000'000'000);
}

glm::ivec2 size_option(Text text) {
    const std::size_t cross = text.find_first_of("xX");
    if (cross != std::string::npos) {
        const std::optional<int> width = number_between(text.substr(0, cross), 1, limits::picture_side);
        const std::optional<int> height = number_between(text.substr(cross + 1), 1, limits::picture_side);
        if (width && height) return {*width, *height};
    }
    throw std::invalid_argument(
        fmt::format("a size such as 800x600, with sides from 1 to the limit of {}", limits::picture_side));
}

std::uint32_t word_option(Text text) {
    return number_option<std::uint32_t>(text, 0, INT32_MAX);
}

glm::ivec2 pixel_option(Text text) {
    const std::vector<std::string_view> parts = split(text, ", ");
    if (parts.size() == 2) {
        const std::optional<int> x = number_between(parts[0], 0, INT32_MAX);
        const std::optional<int> y = number_between(parts[1], 0, INT32_MAX);
        if (x && y) return {*x, *y};
    }
    throw std::invalid_argument("a pixel such as 400,300, counted from 0 from the top left");
}

Text path_option(Text text) {
    if (text.empty()) throw std::invalid_argument("a path");
    return text;
}

std::string convention_choices() {
    std::string names;
    for (const ConventionInfo& convention : all_conventions)
        names += fmt::format("{}{}", names.empty() ? "" : "|", convention.name);
    return names;
}

OptionUsage flag(std::string_view name, std::string_view help, bool Options::*member) {
    return {name, 0, "", help, [member](Options& o, Text) { o.*member = true; }};
}

std::vector<OptionUsage> describe_options() {
    constexpr int most_frames = 1'000'000;
    return {
        {"size", 0, "WxH", "The picture's size, in place of the scene's",
         [](Options& o, Text v) { o.scene.size = size_option(v); }},
        {"set", 0, "NAME=VALUE", "Give a uniform a value; may be repeated",
         [](Options& o, Text v) { o.scene.sets.push_back(v); }},
        {"define", 'D', "NAME[=VALUE]", "Define a macro in every shader; may be repeated",
         [](Options& o, Text v) { o.scene.defines.push_back(v); }},
        {"include", 'I', "DIR", "Look for #include files here too; may be repeated",
         [](Options& o, Text v) { o.scene.include_folders.emplace_back(path_option(v)); }},
        {"mesh", 0, "FILE", "Draw this model or built-in shape",
         [](Options& o, Text v) { o.scene.mesh = path_option(v); }},
        {"texture", 0, "NAME=FILE", "Give a sampler a picture; may be repeated",
         [](Options& o, Text v) { o.scene.textures.push_back(v); }},
        {"time", 0, "SECONDS", "The time of the first frame; 0 by default",
         [](Options& o, Text v) { o.time = number_option(v, -1e12, 1e12); }},
        {"frame", 0, "N", "Step to this frame, at 60 a second; 0 by default",
         [](Options& o, Text v) { o.frame = number_option(v, 0, most_frames); }},
        {"without", 0, convention_choices(), "Switch off a convention on Vulkan; may be repeated",
         [](Options& o, Text v) { o.conventions = o.conventions.without(convention_named(v).value()); }},
        {"via", 0, "geometry|vertex|compute|mesh",
         "How Vulkan runs a geometry shader; by default in the geometry stage, where the device has one",
         [](Options& o, Text v) {
             o.scene.via = *std::ranges::find_if(all_vias, [&](Via via) { return name_of(via) == v; });
         }},

        {"device", 0, "NAME", "Use the device that has this in its name",
         [](Options& o, Text v) { o.device.name = v; }},
        {"software", 0, "", "Use llvmpipe and lavapipe", [](Options& o, Text) { o.device.software = true; }},
        {"validate", 0, "", "Turn on Vulkan's validation layers and OpenGL's debug output",
         [](Options& o, Text) { o.device.validate = true; }},
        flag("strict", "Fail on a warning", &Options::strict),
        flag("no-checks", "Do not look for run-time faults in the shaders", &Options::no_checks),
        flag("json", "Print the result as JSON", &Options::json),
        flag("alpha", "Keep and compare the fourth channel", &Options::alpha),
        flag("cpp", "Add a CMake project that draws the scene through plain Vulkan", &Options::cpp),
        flag("force", "Overwrite files that are there", &Options::force),
        {"flip", 0, "none|viewport|shader",
         "Write for an engine with plain Vulkan state, which flips y in this way",
         [](Options& o, Text v) { o.flip = v; }},

        {"after", 0, "SECONDS", "Save the first frame that draws after so long",
         [](Options& o, Text v) { o.after = number_option(v, 0.0, 86400.0); }},
        {"key", 0, "f1|f2|f3|f4|f5|f6|f7|f8|f9|f10|f11|f12",
         "Save the first frame that draws after this key is pressed in the program's window",
         [](Options& o, Text v) { o.key = v; }},

        flag("present", "Take the picture from a window's swapchain image or back buffer", &Options::present),
        {"present-mode", 0, "immediate|mailbox|fifo|fifo-relaxed", "Vulkan's present mode",
         [](Options& o, Text v) { o.present_mode = v; }},
        {"vsync", 0, "on|off", "Wait for the display, on either API",
         [](Options& o, Text v) { o.vsync = v == "on"; }},
        {"frames-in-flight", 0, "1|2|3", "How many frames Vulkan may work on at once; 2 by default",
         [](Options& o, Text v) { o.device.frames_in_flight = number_option(v, 1, 3); }},
        {"exit-after", 0, "FRAMES", "Close the window after so many frames",
         [](Options& o, Text v) { o.exit_after = number_option(v, 1, 1'000'000'000); }},
        {"window-size", 0, "WxH", "The window's size",
         [](Options& o, Text v) { o.window_size = size_option(v); }},
        {"ui-scale", 0, "FACTOR", "Enlarge the panels by this, in place of the screen's own scale",
         [](Options& o, Text v) { o.ui_scale = static_cast<float>(number_option(v, 0.5, 8.0)); }},

        {"max-delta", 0, "N", "A channel may be off by this many 255ths; by default, its format decides",
         [](Options& o, Text v) { o.max_delta = number_option(v, 0.0, 255.0); }},
        {"max-pixels", 0, "N", "So many pixels may be off by more; 0 by default",
         [](Options& o, Text v) { o.max_pixels = count_option(v, 0); }},
        {"jobs", 'j', "N", "How many worker processes draw; 0 draws in this one, for a debugger",
         [](Options& o, Text v) { o.jobs = number_option(v, 0, 256); }},
        {"timeout", 0, "SECONDS", "A scene, or a frame of many, may take so long; 60 by default",
         [](Options& o, Text v) { o.timeout = number_option(v, 0.001, 1e6); }},
        {"junit", 0, "FILE", "Write a JUnit XML report",
         [](Options& o, Text v) { o.junit = path_option(v); }},
        {"golden", 0, "DIR", "Also check both pictures against those stored here",
         [](Options& o, Text v) { o.golden = path_option(v); }},
        flag("update", "Store the pictures in the --golden folder", &Options::update),
        flag("no-skips", "Fail on a skipped scene", &Options::no_skips),
        {"against", 0, "SCENE", "Hold each scene to this one's picture, and not one API to the other",
         [](Options& o, Text v) { o.against.push_back(path_option(v)); }},

        flag("lessons", "Name the course's chapters, lessons and exercises", &Options::lessons),
        {"exercise", 0, "N", "Copy the starting point of this lesson's exercise",
         [](Options& o, Text v) { o.exercise = number_option(v, 1, 99); }},
        flag("solved", "With --exercise, copy its solution", &Options::solved),
        {"from", 0, "SCENE", "The scene to copy", [](Options& o, Text v) { o.from.push_back(v); }, false,
         true},
        {"draw", 0, "N", "Only this draw, counted from 1",
         [](Options& o, Text v) { o.draw = count_option(v, 1); }},
        {"primitive", 0, "N", "Only what this input primitive made, counted from 0",
         [](Options& o, Text v) { o.primitive = count_option(v, 0); }},
        {"limit", 0, "N", "List at most so many vertices; 0 for all",
         [](Options& o, Text v) { o.limit = count_option(v, 0); }},
        flag("csv", "Print the vertices as CSV", &Options::csv),
        {"part", 0, "N", "Only this object or mesh part of the draw, counted from 1",
         [](Options& o, Text v) { o.trace.part = count_option(v, 1); }},
        {"vertex", 0, "N", "The vertex shader for this gl_VertexID",
         [](Options& o, Text v) { o.trace.vertex = word_option(v); }},
        {"instance", 0, "N", "The vertex's gl_InstanceID; 0 by default",
         [](Options& o, Text v) { o.trace.instance = word_option(v); }},
        {"invocation", 0, "N", "The geometry shader's gl_InvocationID; 0 by default",
         [](Options& o, Text v) { o.trace.invocation = word_option(v); }},
        {"pixel", 0, "X,Y", "The fragment shader for this pixel, counted from the top left",
         [](Options& o, Text v) { o.trace.pixel = pixel_option(v); }},
        {"layer", 0, "N", "The pixel's layer or cube face; 0 by default",
         [](Options& o, Text v) { o.trace.layer = word_option(v); }},
        {"hit", 0, "N", "Follow this one of the primitives that reach the pixel, counted from 1",
         [](Options& o, Text v) { o.trace.hit = count_option(v, 1); }},
        {"original", 0, "", "Follow the OpenGL shaders of a draw that has a port",
         [](Options& o, Text) { o.trace.original = true; }},
        {"frames", 0, "N", "How many frames",
         [](Options& o, Text v) { o.frames = number_option(v, 1, most_frames); }},
        {"duration", 0, "SECONDS", "For how long",
         [](Options& o, Text v) { o.duration = number_option(v, 0.001, 86400.0); }},
        {"fps", 0, "N", "Frames a second",
         [](Options& o, Text v) { o.fps = number_option(v, 0.01, 1000.0); }},
        {"study", 0, "frames-in-flight|houses|routes", "Measure one of the set questions",
         [](Options& o, Text v) { o.study = v; }},
    };
}

}  // namespace

std::vector<std::string> OptionUsage::choices() const {
    const std::vector<std::string_view> words = split(value, "|");
    return {words.begin(), words.size() > 1 ? words.end() : words.begin()};
}

const OptionUsage& option_named(std::string_view name) {
    static const std::vector<OptionUsage> options = describe_options();
    return options.at(std::ranges::find(options, name, &OptionUsage::name) - options.begin());
}

OptionUsage described(std::string_view name, std::string_view help) {
    OptionUsage option = option_named(name);
    option.help = help;
    return option;
}

OptionUsage api_option(std::string_view help, bool offers_both) {
    return {"api", 0, offers_both ? "gl|vk|both" : "gl|vk", help, [](Options& o, Text v) {
                o.api = v == "both" ? std::nullopt : std::optional(v == "gl" ? Api::gl : Api::vk);
            }};
}

OptionUsage out_option(std::string_view value, std::string_view help) {
    return {"out", 'o', std::string(value), help, [](Options& o, Text v) { o.out = path_option(v); }};
}

}  // namespace gsplay
