#include "app/commands/usage.hpp"

#include "app/commands/commands.hpp"

namespace gsplay {
namespace {

using OptionList = std::vector<OptionUsage>;

OptionList joined(std::initializer_list<OptionList> lists) {
    OptionList all;
    for (const OptionList& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
}

OptionList named(std::initializer_list<std::string_view> names) {
    OptionList list;
    for (const std::string_view name : names) list.push_back(option_named(name));
    return list;
}

OptionList required(OptionUsage option) {
    option.required = true;
    return {option};
}

std::vector<CommandUsage> describe_commands() {
    const OptionList scene = named({"size", "set", "define", "include", "mesh", "texture"});
    const OptionList device = named({"device", "software", "validate", "timeout"});
    const OptionList common = joined({scene, named({"time"}), device, named({"strict", "json"})});
    const OptionList swapchain = named({"present-mode", "vsync", "frames-in-flight"});
    const OptionList tolerance = named({"max-delta", "max-pixels"});
    const OptionList batch = named({"jobs", "no-skips"});
    return {
        {"list",
         commands::list,
         "",
         "Name the examples",
         {{"", "See what there is to run."}, {"--lessons", "See the course, chapter by chapter."}},
         named({"lessons", "json"})},
        {"info",
         commands::info,
         "",
         "Show both devices, their limits, and what the surface offers",
         {{"--software", "Describe llvmpipe and lavapipe."}},
         joined({device, swapchain, named({"json"})})},
        {"run",
         commands::run,
         "[SCENE]",
         "Open the window, and reload the scene as you edit it",
         {{"5", "Show the coloured houses on both APIs."},
          {"fur.geom --mesh sphere", "Run a geometry shader of your own on a sphere."}},
         joined({{api_option("Which API draws and presents; both by default", true),
                  out_option("DIR", "Where F12 saves screenshots")},
                 named({"exit-after", "window-size", "ui-scale", "without", "via"}),
                 swapchain,
                 common})},
        {"shot",
         commands::shot,
         "SCENE",
         "Save one frame, with no display",
         {{"7 --api vk --time 1.5 -o spin.png", "Save Vulkan's picture at 1.5 seconds."}},
         joined({required(out_option("FILE", "The PNG file to write")),
                 {api_option("Which API draws; gl by default", false)},
                 named({"frame", "alpha", "without", "via", "present"}),
                 swapchain,
                 common})},
        {"compare",
         commands::compare,
         "[SCENE...]",
         "Draw on both APIs and compare the pixels, with no display",
         {{"", "Compare every example."},
          {"scenes --out report --junit junit.xml", "Compare a folder of scenes, and write both reports."},
          {"class --against goal.toml --out marks", "Mark a folder of answers."}},
         joined(
             {{out_option("DIR", "Write both pictures, a diff picture and report.html here")},
              named({"against", "junit", "golden", "update", "frame", "alpha", "without", "via", "present"}),
              tolerance,
              named({"no-checks"}),
              batch,
              swapchain,
              common})},
        {"diff",
         commands::diff,
         "A B",
         "Compare two screenshots from anywhere",
         {{"before.png after.png -o diff.png", "Count the differing pixels, and mark them in a picture."}},
         joined({{out_option("FILE", "Write a PNG file that marks the differing pixels")},
                 tolerance,
                 named({"json"})})},
        {"check",
         commands::check,
         "[SCENE...]",
         "Compile for both APIs, look for faults, and show where each value comes from",
         {{"a.vert a.geom a.frag --strict", "Check one program, and fail on a warning."}},
         joined({named({"frame", "no-checks", "without", "via"}), batch, common})},
        {"new",
         commands::new_scene,
         "DIR",
         "Copy a scene and its shaders for editing",
         {{"mine --from 5", "Start from the coloured houses; the scene is mine/scene.toml."},
          {"mine --exercise 4", "Take an exercise; `gsplay compare mine` marks it."}},
         joined({named({"from", "exercise", "solved", "force"}), common})},
        {"emitted",
         commands::emitted,
         "SCENE",
         "List what the geometry shader emitted",
         {{"5 --api vk --primitive 0", "Show the triangles that the first point became."}},
         joined({{api_option("Which API captures; gl by default", false),
                  out_option("FILE", "Write to an .obj, .csv or .json file, or draw into an .svg file")},
                 named({"draw", "primitive", "limit", "csv", "frame", "without", "via"}),
                 common})},
        {"trace",
         commands::trace,
         "SCENE",
         "List the lines that one vertex, primitive or pixel runs, with their values",
         {{"5 --primitive 0", "Follow the geometry shader as it builds the first house."},
          {"5 --pixel 200,150", "Say which primitives reach a pixel, and follow the one that won."}},
         joined({named({"draw", "part", "vertex", "instance"}),
                 {described("primitive", "The geometry shader for this input primitive, counted from 0")},
                 named({"invocation", "pixel", "layer", "hit", "original"}),
                 {described("limit", "List at most so many steps; 0 for all")},
                 named({"frame", "without", "via"}),
                 common})},
        {"explain",
         commands::explain,
         "SCENE",
         "Say where two pictures part, and what a port must take care of",
         {{"3", "List the conventions that the lines depend on."}},
         joined(
             {named({"frame", "alpha", "max-delta", "max-pixels", "no-checks", "without", "via"}), common})},
        {"export",
         commands::export_port,
         "SCENE",
         "Write the program for your own Vulkan code",
         {{"5 -o houses", "Write the shaders as Vulkan GLSL and SPIR-V, and describe the pipeline."},
          {"5 -o houses --flip viewport", "The same for an engine that has a negative viewport height."},
          {"5 -o houses --cpp", "The same with a Vulkan program in C++ around it."}},
         joined({required(out_option("DIR", "The folder to write")),
                 named({"flip", "via", "cpp", "force", "frame"}), common})},
        {"capture",
         commands::capture_frame,
         "-- PROGRAM [ARGUMENT...]",
         "Save a frame of an OpenGL program as a scene",
         {{"-o frame -- ./game",
           "Save the first frame that draws; `gsplay compare frame` tries it on Vulkan."},
          {"-o frame --key f12 -- ./game --level 2", "Save the frame that follows a press of F12."}},
         joined({required(out_option("DIR", "The folder to write")),
                 {{"frame", 0, "N", "Save this frame, counted from 0 by buffer swaps",
                   [](Options& o, const std::string& v) {
                       option_named("frame").take(o, v);
                       o.captured_frame = o.frame;
                   }}},
                 named({"after", "key", "force", "json"}),
                 device})},
        {"record",
         commands::record,
         "SCENE",
         "Save an animation, with no display",
         {{"7 --duration 4 -o spin.gif", "Save four seconds as a GIF, through ffmpeg."}},
         joined({required(out_option("FILE", "A .gif or .mp4 file, or a name for numbered .png files")),
                 {api_option("Which API draws; both puts them side by side", true)},
                 named({"frames", "duration", "fps", "without", "via"}),
                 common})},
        {"bench",
         commands::bench,
         "[SCENE...]",
         "Time frames on both APIs",
         {{"5 --frames 500", "Time 500 frames of the coloured houses."},
          {"--study houses", "Set the geometry shader against a vertex buffer and instancing."}},
         joined({{api_option("Which API to time; both by default", true)},
                 named({"frames", "duration", "study", "frames-in-flight", "via"}),
                 common})},
        {"manual", commands::manual, "", "Print the man page", {{"| man -l -", "Read it."}}},
        {"completion",
         commands::completion,
         "bash|zsh|fish",
         "Print a shell's completion script",
         {{"bash > ~/.local/share/bash-completion/completions/gsplay",
           "Make bash complete gsplay's words."}}},
    };
}

}  // namespace

std::string_view version() {
    return GSPLAY_VERSION;
}

const std::vector<CommandUsage>& all_commands() {
    static const std::vector<CommandUsage> described = describe_commands();
    return described;
}

}  // namespace gsplay
