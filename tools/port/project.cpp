#include "tools/port/project.hpp"

#include <fmt/core.h>

#include "common/base/files.hpp"
#include "common/base/limits.hpp"
#include "tools/port/scene_source.hpp"

namespace gsplay::port {
namespace {

namespace fs = std::filesystem;

std::string cmake_call(std::string_view function, const std::string& file) {
    return fmt::format("{}(\"{}\")\n", function, file);
}

}  // namespace

bool upsets_build_tools(char letter) {
    return static_cast<unsigned char>(letter) < ' ' ||
           std::string_view("\"#$%&'*:;<=>?[\\]`|").find(letter) != std::string_view::npos;
}

FolderContents project_files(const Plan& plan, const Description& description, const Project& project) {
    const auto shared = [&](const fs::path& file) {
        return read_file(project.shared_folder / file, limits::shader_file_bytes);
    };
    FolderContents files{
        {"CMakeLists.txt", shared("CMakeLists.txt")},
        {"src/scene.cpp", scene_source(plan, description, project.title.empty() ? "port" : project.title)}};
    for (const fs::directory_entry& entry : fs::directory_iterator(project.shared_folder / "src")) {
        const fs::path file = "src" / entry.path().filename();
        if (file.extension() == ".cpp" || file.extension() == ".hpp") files.emplace(file, shared(file));
    }

    std::set<std::string> calls;
    for (const Json& program : description.json["programs"])
        for (const Json& stage : program["stages"])
            calls.insert(stage["glsl"].is_null() ? cmake_call("add_data", stage["spirv"])
                                                 : cmake_call("add_shader", stage["glsl"]));
    for (const char* kind : {"images", "buffers"})
        for (const Json& entry : description.json[kind])
            if (entry.contains("file")) calls.insert(cmake_call("add_data", entry["file"]));
    for (const std::string& call : calls) files["CMakeLists.txt"] += call;
    return files;
}

}  // namespace gsplay::port
