#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

/// "file: header" for each `#include` under the folder whose header starts with one of the prefixes.
std::vector<std::string> includes_starting_with(const std::filesystem::path& folder,
                                                const std::vector<std::string>& prefixes) {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (!entry.is_regular_file()) continue;
        std::istringstream text(contents(entry.path()));
        for (std::string line; std::getline(text, line);) {
            std::erase_if(line, [](char letter) { return letter == ' ' || letter == '\t'; });
            constexpr std::string_view directive = "#include";
            if (!line.starts_with(directive) || line.size() == directive.size()) continue;
            const std::string header = line.substr(directive.size() + 1);
            for (const std::string& prefix : prefixes)
                if (header.starts_with(prefix))
                    found.push_back(entry.path().filename().string() + ": " + prefix);
        }
    }
    return found;
}

std::vector<std::string> forbidden_includes(const char* layer,
                                            std::initializer_list<std::vector<std::string>> lists) {
    std::vector<std::string> prefixes{"../", "app/", "tests/", "bench/"};
    for (const auto& list : lists) prefixes.insert(prefixes.end(), list.begin(), list.end());
    return includes_starting_with(source_folder() / layer, prefixes);
}

const std::vector<std::string> opengl_headers{"gl/", "glad/", "GL/", "GLES", "EGL/", "KHR/"};
const std::vector<std::string> vulkan_headers{"vk/", "vulkan/", "shaderc/", "glslang/", "spirv"};
const std::vector<std::string> window_headers{"GLFW/", "imgui", "backends/", "X11/"};

TEST(Layers, CommonKnowsNoApiAndNoWindow) {
    EXPECT_THAT(forbidden_includes("common", {opengl_headers, vulkan_headers, window_headers}),
                testing::IsEmpty());
}

TEST(Layers, TheTwoApisKnowNothingOfEachOther) {
    EXPECT_THAT(forbidden_includes("gl", {vulkan_headers}), testing::IsEmpty());
    EXPECT_THAT(forbidden_includes("vk", {opengl_headers}), testing::IsEmpty());
}

TEST(Layers, TheScanFindsAPlantedInclude) {
    const Scratch folder;
    folder.write("deep/mesh.cpp", "#include <glm/glm.hpp>\n#  include <glad/gl.h>\n");
    EXPECT_THAT(includes_starting_with(folder.path(), opengl_headers),
                testing::ElementsAre("mesh.cpp: glad/"));
}

}  // namespace
}  // namespace gsplay::test
