#pragma once

#include "tools/capture/folder.hpp"
#include "tools/capture/values.hpp"

namespace gsplay::capture {

/// Writes a program's shaders as they were given. Returns the keys that each of its draws begins with:
/// `shaders`, and the locations that it binds from outside.
Value write_program(const RecordedProgram& program, Index number, Folder& folder);

/// Every word in its shaders.
std::set<std::string, std::less<>> words_in(const RecordedProgram& program);

}  // namespace gsplay::capture
