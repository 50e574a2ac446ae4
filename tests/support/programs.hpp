#pragma once

#include <string>
#include <vector>

#include "glsl/compiler.hpp"

namespace gsplay::test {

/// Shaders by their text, which starts on line 2 of "a.vert", "a.geom" or "a.frag", under `#version`, unless
/// it has its own. An empty text leaves the stage out.
ProgramSource program(const std::string& vertex, const std::string& geometry, const std::string& fragment);
/// The same in Vulkan GLSL 450.
ProgramSource port(const std::string& vertex, const std::string& geometry, const std::string& fragment);

/// These throw, which fails the test, on an error.
ProgramInterface inspected(const ProgramSource& source);
glsl::Compiled compiled(const ProgramSource& source, const glsl::Options& options = {});

/// The first error, or a diagnostic with the id "accepted".
Diagnostic first_error(const ProgramSource& source);

template <typename Named>
std::vector<std::string> names_of(const std::vector<Named>& list) {
    std::vector<std::string> names;
    names.reserve(list.size());
    for (const Named& each : list) names.push_back(each.name);
    return names;
}

}  // namespace gsplay::test
