#pragma once

#include "gl/program.hpp"

/// The driver's own reading of a program.
namespace gsplay::gl {

/// For `ShaderSource::driver_macros`. `extensions` are the device's. Throws `Refusal`.
std::map<std::string, bool> ask_for_macros(const ShaderSource& shader,
                                           const std::vector<std::string>& extensions);

/// The driver knows only what is active, and not where it is declared. An initialiser of zeros is none to it.
ProgramInterface reflect(const LinkedProgram& program, const ProgramSource& source);

}  // namespace gsplay::gl
