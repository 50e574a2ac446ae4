#pragma once

#include "glsl/compiler.hpp"
#include "glsl/unit.hpp"

// What becomes of a program once its stages are SPIR-V. All of it throws `Refusal`.
namespace gsplay::glsl {

/// What does not depend on the state of a draw.
struct Linked {
    Units units{};
    ProgramInterface interface {};
    bool ported = false;
};

/// Takes stages that have passed `check_features`.
Linked link(Units units, bool ported);

/// The options with those that the program takes no notice of at their defaults, so that draws can share it.
Options options_that_matter(const Linked& program, Options options);

Compiled finish(Linked program, const Options& options, const std::vector<std::string>& captured);

}  // namespace gsplay::glsl
