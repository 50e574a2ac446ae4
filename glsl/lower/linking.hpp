#pragma once

#include <span>
#include <string_view>

#include "glsl/spirv/code.hpp"

namespace gsplay::glsl {

// Modules are joined by name. They share only private variables, and functions that take and return nothing.

/// A variable that the main module has.
Id import_variable(Spirv& module, std::string_view name, Id type);
/// A function that the main module has.
Id import_function(Spirv& module, std::string_view name);
/// Adds a function for the module's own code to call.
Id add_function(Spirv& module, const Insertion& body);
/// Adds a function that takes the place of the main module's function of that name.
void export_function(Spirv& module, std::string_view name, const Insertion& body);
void call(Code& code, Id function);

/// One module for Vulkan 1.2, with the entry point of `main` and only what that uses.
Spirv link_modules(Spirv main, std::span<const Spirv> libraries);

}  // namespace gsplay::glsl
