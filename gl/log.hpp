#pragma once

#include <string_view>

#include "common/shader/program.hpp"

namespace gsplay::gl {

/// The first error in the log of a shader that failed to compile; those after it are mostly its echoes. No
/// spec gives logs a form: this reads Mesa's, NVIDIA's and AMD's, and keeps any other whole.
Diagnostic read_compile_log(std::string_view log, const ShaderSource& shader);

/// The same for a link, whose log has no lines: it is placed at the name that it quotes.
Diagnostic read_link_log(std::string_view log, const ProgramSource& source);

}  // namespace gsplay::gl
