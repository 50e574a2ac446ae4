#pragma once

#include "glsl/compiler.hpp"
#include "tools/port/resources.hpp"

namespace gsplay::port {

/// A uniform's value: one number, or a flat list, column by column. A long array goes to a file instead.
Json value_json(const std::string& name, const ValueType& type, const std::uint32_t* words,
                Resources& resources);

/// A program's "descriptor_bindings", "push_constants", "vertex_inputs" and "fragment_outputs".
Json layout_json(const glsl::Compiled& program, const ProgramInterface& original, Resources& resources);

}  // namespace gsplay::port
