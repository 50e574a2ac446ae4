#pragma once

#include "common/shader/program.hpp"

/// A program is read twice: by the OpenGL driver, which is the authority, and by our compiler, which also
/// knows what is inactive and where each thing is declared.
namespace gsplay {

inline constexpr const char* readings_disagree = "readings-disagree";

/// The error that something is one thing to the driver and another to our compiler.
Diagnostic disagreement(Location where, std::string_view subject, std::string_view drivers,
                        std::string_view ours);

/// Our reading, with the driver's word on all that the driver knows. Adds an error for each disagreement. It
/// is none that a driver drops what has no effect, shortens an array or rounds the last bits of an
/// initialiser.
ProgramInterface joined_readings(ProgramInterface ours, const ProgramInterface& drivers,
                                 const ProgramSource& source, Diagnostics& diagnostics);

}  // namespace gsplay
