#pragma once

#include "tools/port/description.hpp"

namespace gsplay::port {

/// The CMake project of `export --cpp`.
struct Project {
    std::string title{};
    std::filesystem::path shared_folder{};  ///< Has the files that are the same for every scene.
};

/// Quotes keep a file's name from CMake, but not from the makefiles that it writes. No shader's name may have
/// these.
bool upsets_build_tools(char letter);

/// The shared files, with `src/scene.cpp` and the list of the shaders and data that it reads. Throws
/// `Refusal`.
FolderContents project_files(const Plan& plan, const Description& description, const Project& project);

}  // namespace gsplay::port
