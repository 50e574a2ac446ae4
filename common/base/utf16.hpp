#pragma once

#include <string>

namespace gsplay {

/// A text file's bytes as UTF-8, where a byte order mark says that they are UTF-16, as Notepad, Visual Studio
/// and PowerShell may save them. Any others, and broken UTF-16, are left as they are.
std::string from_utf16(std::string bytes);

}  // namespace gsplay
