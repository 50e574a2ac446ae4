#include "capture/buffers.hpp"

#include <algorithm>

#include "common/base/limits.hpp"

namespace gsplay::capture {
namespace {

/// A buffer that was deleted lives on in the vertex arrays that hold it, but has no name by which to read it.
[[nodiscard]] auto bound_for_reading(GLuint buffer) {
    if (GL(IsBuffer)(buffer) == GL_FALSE) throw CannotHold("a buffer that was deleted");
    return buffer_bound(GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING, buffer);
}

std::size_t bound_size() {
    GLint64 size = 0;
    GL(GetBufferParameteri64v)(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
    return size;
}

std::string read_bound(std::size_t offset, std::size_t size) {
    const std::size_t all = bound_size();
    std::string bytes(std::min(size, all - std::min(offset, all)), '\0');
    if (!bytes.empty())
        must_succeed("a buffer", [&] {
            GL(GetBufferSubData)(GL_COPY_READ_BUFFER, offset, bytes.size(), bytes.data());
        });
    return bytes;
}

}  // namespace

std::size_t buffer_size(GLuint buffer) {
    if (buffer == 0) return 0;
    const auto bound = bound_for_reading(buffer);
    return bound_size();
}

std::string read_buffer(GLuint buffer, std::size_t offset, std::size_t size) {
    if (buffer == 0) return {};
    const auto bound = bound_for_reading(buffer);
    return read_bound(offset, size);
}

std::string read_pointed_to(GLuint buffer, std::size_t offset, std::size_t size) {
    if (size > limits::mesh_file_bytes) throw CannotHold("more than 1 GiB of one buffer");
    if (buffer == 0 && offset == 0) throw CannotHold("an array with no buffer");
    if (buffer == 0) return {reinterpret_cast<const char*>(offset), size};
    std::string bytes = read_buffer(buffer, offset, size);
    bytes.resize(size);
    return bytes;
}

Slice keep_range(Recording& recording, GLuint buffer, ByteRange range, std::span<const ByteRange> used) {
    const std::size_t size = range.end - range.begin;
    const auto apart = [&] {
        return Slice{recording.keep(read_pointed_to(buffer, range.begin, size)), 0, size};
    };
    if (buffer == 0) return apart();
    const auto bound = bound_for_reading(buffer);
    const std::size_t all = bound_size();
    if (range.end > all || all > limits::mesh_file_bytes) return apart();

    BufferCopy& copy = recording.buffers[recording.key_of(GL_BUFFER, buffer)];
    if (copy.blob != none) {
        const std::string_view old = recording.frame.blobs[copy.blob];
        const auto is_unchanged = [&](const ByteRange& part) {
            return old.substr(part.begin, part.end - part.begin) ==
                   read_bound(part.begin, part.end - part.begin);
        };
        if (range.end <= old.size() && std::ranges::all_of(used, is_unchanged))
            return {copy.blob, range.begin, size};
        // A new copy of the whole is taken only once as much has been read in parts, which keeps the cost
        // linear.
        copy.read_since += size;
        if (copy.read_since < all) return apart();
    }
    copy = {recording.keep(read_bound(0, all))};
    return {copy.blob, range.begin, size};
}

}  // namespace gsplay::capture
