#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using testing::ElementsAre;
using testing::IsEmpty;

/// Every folder of the program. Each may include only itself and those before it.
// clang-format off
const Names folder_order{
    "common/base", "common/image", "common/assets/texture", "common/assets/mesh", "common/assets", "common/shader",
    "common/plan", "common/scene/file", "common/scene/planning", "common/scene/piglit", "common/scene",
    "gl",
    "glsl/text", "glsl/spirv", "glsl/reflect", "glsl/passes", "glsl/trace", "glsl", "glsl/lower", "glsl/edit",
    "vk",
    "capture",
    "tools", "tools/compare", "tools/inspect", "tools/port", "tools/bench", "tools/course", "tools/capture",
    "app/system", "app/options", "app/report", "app/worker",
    "app/window/source", "app/window/state", "app/window/ui", "app/window",
    "app/commands", "app",
    "system/linux", "system/windows",
};
// clang-format on

/// The code that stands on the program or beside it, and that nothing in it may include.
const Names users{"tests", "bench", "standalone"};

struct Include {
    fs::path file;
    std::string header;
    bool quoted = false;
};

/// The C and C++ files under `root`, as paths from it, but for those of `users` and of build folders.
std::set<fs::path> source_files(const fs::path& root) {
    std::set<fs::path> files;
    for (fs::recursive_directory_iterator entry(root), end; entry != end; ++entry) {
        const fs::path path = entry->path().lexically_relative(root);
        const std::string name = path.generic_string();
        if (entry->is_directory() &&
            (name.starts_with('.') || name.starts_with("build") || name == "cmake" ||
             std::ranges::count(users, name) > 0 || fs::exists(entry->path() / "CMakeCache.txt")))
            entry.disable_recursion_pending();
        if (name.ends_with(".cpp") || name.ends_with(".hpp") || name.ends_with(".c")) files.insert(path);
    }
    return files;
}

std::vector<Include> includes_under(const fs::path& root) {
    std::vector<Include> includes;
    for (const fs::path& file : source_files(root)) {
        std::istringstream text(contents(root / file));
        for (std::string line; std::getline(text, line);) {
            std::erase_if(line, [](char letter) { return letter == ' ' || letter == '\t'; });
            constexpr std::size_t start = std::string_view("#include<").size();
            if (line.starts_with("#include") && line.size() > start)
                includes.push_back({file, line.substr(start, line.find_first_of(">\"", start) - start),
                                    line[start - 1] == '"'});
        }
    }
    return includes;
}

/// Each folder that `order` lacks, and each include that goes against it.
Names faults_of_order(const fs::path& root, const Names& order) {
    const auto place = [&](const fs::path& file) {
        return std::ranges::find(order, file.parent_path().generic_string());
    };
    std::set<std::string> faults;
    for (const fs::path& file : source_files(root))
        if (place(file) == order.end()) faults.insert(file.parent_path().generic_string() + " is not listed");
    for (const auto& [file, header, quoted] : includes_under(root))
        if ((quoted || fs::exists(root / header)) && place(header) > place(file))
            faults.insert(file.generic_string() + " includes " + header);
    return {faults.begin(), faults.end()};
}

/// The includes under `folder` whose header starts with one of the prefixes.
Names includes_of(const fs::path& folder, std::initializer_list<Names> lists) {
    Names found;
    for (const Include& include : includes_under(folder))
        for (const Names& prefixes : lists)
            for (const std::string& prefix : prefixes)
                if (include.header.starts_with(prefix))
                    found.push_back(include.file.generic_string() + " includes " + include.header);
    return found;
}

const Names opengl_headers{"gl/", "glad/", "GL/", "GLES", "EGL/", "KHR/"};
const Names vulkan_headers{"vk/", "vulkan/"};
const Names compiler_headers{"glsl/", "shaderc/", "glslang/", "spirv"};
const Names window_headers{"GLFW/", "imgui", "backends/", "X11/"};

TEST(Layers, EachFolderUsesOnlyThoseBeforeIt) {
    EXPECT_THAT(faults_of_order(source_folder(), folder_order), IsEmpty());
}

TEST(Layers, CommonAndTheCompilerKnowNoApiAndToolsNoWindow) {
    EXPECT_THAT(includes_of(source_folder() / "common",
                            {opengl_headers, vulkan_headers, compiler_headers, window_headers}),
                IsEmpty());
    EXPECT_THAT(includes_of(source_folder() / "glsl", {opengl_headers, vulkan_headers, window_headers}),
                IsEmpty());
    EXPECT_THAT(includes_of(source_folder() / "tools", {window_headers}), IsEmpty());
}

TEST(Layers, TheTwoApisKnowNothingOfEachOtherAndOpenGlNothingOfOurCompiler) {
    EXPECT_THAT(includes_of(source_folder() / "gl", {vulkan_headers, compiler_headers}), IsEmpty());
    EXPECT_THAT(includes_of(source_folder() / "vk", {opengl_headers}), IsEmpty());
}

TEST(Layers, EachSystemHasTheSameFiles) {
    const auto bodies = [](const char* system) {
        std::set<fs::path> files = source_files(source_folder() / "system" / system);
        std::erase_if(files, [](const fs::path& file) { return file.extension() != ".cpp"; });
        return files;
    };
    EXPECT_THAT(bodies("linux"), testing::Contains("process.cpp"));
    EXPECT_EQ(bodies("linux"), bodies("windows"));
}

TEST(Layers, NoOtherFolderKnowsTheSystem) {
    const Names system_headers{"sys/",    "unistd.h", "fcntl.h",   "dlfcn.h", "poll.h",
                               "spawn.h", "EGL/",     "windows.h", "io.h"};
    for (const char* folder : {"app", "common", "gl", "glsl", "tools", "vk"}) {
        EXPECT_THAT(includes_of(source_folder() / folder, {system_headers}), IsEmpty());
        for (const fs::path& file : source_files(source_folder() / folder))
            for (const char* macro : {"_WIN32", "__unix__", "__linux__", "__APPLE__", "_MSC_VER"})
                EXPECT_EQ(contents(source_folder() / folder / file).find(macro), std::string::npos) << file;
    }
}

TEST(Layers, TheScanFindsWhatIsPlanted) {
    const Scratch root;
    root.write("low/deep/a.hpp", "#include <glm/glm.hpp>\n#  include <glad/gl.h>\n#include \"low/b.hpp\"\n");
    root.write("low/b.hpp",
               "#include \"low/deep/a.hpp\"\n#include <high/c.hpp>\n#include \"../high/c.hpp\"\n");
    root.write("high/c.hpp", "#include \"low/b.hpp\"\n#include \"high/d.hpp\"\n#include \"tests/e.hpp\"\n");
    root.write("high/new/f.cpp", "");
    EXPECT_THAT(faults_of_order(root.path(), {"low/deep", "low", "high"}),
                ElementsAre("high/c.hpp includes tests/e.hpp", "high/new is not listed",
                            "low/b.hpp includes ../high/c.hpp", "low/b.hpp includes high/c.hpp",
                            "low/deep/a.hpp includes low/b.hpp"));
    EXPECT_THAT(includes_of(root / "low", {opengl_headers}), ElementsAre("deep/a.hpp includes glad/gl.h"));
}

}  // namespace
}  // namespace gsplay::test
