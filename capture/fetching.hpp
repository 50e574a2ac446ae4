#pragma once

#include <optional>

#include "capture/context.hpp"

namespace gsplay::capture {

/// The bytes of some elements of the array at a location, with no gaps. A draw with transform feedback
/// fetches them, and so needs no name for their buffer. None where the context cannot do that, or where the
/// program could tell.
std::optional<std::string> fetch_elements(Context& context, GLuint location, std::size_t element_bytes,
                                          GLint first, GLsizei count);

}  // namespace gsplay::capture
