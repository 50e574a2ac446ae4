#pragma once

#include "glsl/passes/options.hpp"
#include "glsl/reflect/compiled.hpp"
#include "glsl/spirv/unit.hpp"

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

/// Runs the passes, and validates the result.
Compiled compile_for_draw(Linked program, const Options& options, const std::vector<std::string>& captured,
                          const std::optional<Instrumentation>& instrumentation = {});

}  // namespace gsplay::glsl
