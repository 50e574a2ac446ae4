#pragma once

#include <span>

#include "capture/recording.hpp"

namespace gsplay::capture {

/// Bytes from `begin` up to `end`.
struct ByteRange {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Throws `CannotHold` for more than a scene can take from one buffer.
void check_read_size(std::size_t size);

std::size_t buffer_size(GLuint buffer);

/// As many of the bytes as the buffer has now. Buffer 0 has none.
std::string read_buffer(GLuint buffer, std::size_t offset, std::size_t size);

/// The same for data that a call points to. It is in the program's own memory where the buffer is 0.
std::string read_pointed_to(GLuint buffer, std::size_t offset, std::size_t size);

/// Keeps a range of such data as it is now; what lies past a buffer's end is zero. Of it, only the `used`
/// parts need be right. Draws share a copy of the whole buffer for as long as they find their parts of it
/// unchanged, so no way of writing to a buffer needs a hook.
Slice keep_range(Recording& recording, GLuint buffer, ByteRange range, std::span<const ByteRange> used);
/// The same for the vertex array's indices, whose buffer may have been deleted.
Slice keep_indices(Recording& recording, ByteRange range);

/// A deleted buffer lives on in the vertex arrays that hold it. They still give its name, which then stands
/// for nothing, or for a newer buffer. False where that cannot be so.
bool may_be_deleted(GLuint buffer);

}  // namespace gsplay::capture
