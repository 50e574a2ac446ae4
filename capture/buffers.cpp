#include "capture/buffers.hpp"

#include <algorithm>
#include <atomic>

#include "capture/hook.hpp"
#include "common/base/limits.hpp"

namespace gsplay::capture {
namespace {

/// Whether a buffer of this name, or of one that shares its flag, was ever deleted.
std::atomic<bool>& deletion_flag(GLuint name) {
    static std::array<std::atomic<bool>, 1 << 16> flags;
    return flags.at(name % flags.size());
}

[[nodiscard]] auto bound_for_reading(GLuint buffer) {
    if (GL(IsBuffer)(buffer) == GL_FALSE) throw CannotHold("a buffer that was deleted");
    return buffer_bound(GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING, buffer);
}

std::size_t bound_size(GLenum target = GL_COPY_READ_BUFFER) {
    GLint64 size = 0;
    GL(GetBufferParameteri64v)(target, GL_BUFFER_SIZE, &size);
    return size;
}

std::string read_bound(GLenum target, std::size_t offset, std::size_t size) {
    const std::size_t all = bound_size(target);
    std::string bytes(std::min(size, all - std::min(offset, all)), '\0');
    if (!bytes.empty())
        must_succeed("a buffer", [&] { GL(GetBufferSubData)(target, offset, bytes.size(), bytes.data()); });
    return bytes;
}

Slice keep_bound(Recording& recording, GLenum target, GLuint buffer, ByteRange range,
                 std::span<const ByteRange> used) {
    const std::size_t size = range.end - range.begin;
    const auto apart = [&] {
        check_read_size(size);
        std::string bytes =
            buffer != 0 ? read_bound(target, range.begin, size) : read_pointed_to(0, range.begin, size);
        bytes.resize(size);
        return Slice{recording.keep(std::move(bytes)), 0, size};
    };
    if (buffer == 0) return apart();
    const std::size_t all = bound_size(target);
    if (range.end > all || all > limits::mesh_file_bytes) return apart();

    BufferCopy& copy = recording.buffers[recording.key_of(GL_BUFFER, buffer)];
    if (copy.blob != none) {
        const std::string_view old = recording.frame.blobs[copy.blob];
        const auto is_unchanged = [&](const ByteRange& part) {
            return old.substr(part.begin, part.end - part.begin) ==
                   read_bound(target, part.begin, part.end - part.begin);
        };
        if (range.end <= old.size() && std::ranges::all_of(used, is_unchanged))
            return {copy.blob, range.begin, size};
        // A new copy of the whole is taken only once as much has been read in parts, which keeps the cost
        // linear.
        copy.read_since += size;
        if (copy.read_since < all) return apart();
    }
    copy = {recording.keep(read_bound(target, 0, all))};
    return {copy.blob, range.begin, size};
}

}  // namespace

void check_read_size(std::size_t size) {
    if (size > limits::mesh_file_bytes) throw CannotHold("more than 1 GiB of one buffer");
}

std::size_t buffer_size(GLuint buffer) {
    if (buffer == 0) return 0;
    const auto bound = bound_for_reading(buffer);
    return bound_size();
}

std::string read_buffer(GLuint buffer, std::size_t offset, std::size_t size) {
    if (buffer == 0) return {};
    const auto bound = bound_for_reading(buffer);
    return read_bound(GL_COPY_READ_BUFFER, offset, size);
}

std::string read_pointed_to(GLuint buffer, std::size_t offset, std::size_t size) {
    check_read_size(size);
    if (buffer == 0 && offset == 0) throw CannotHold("an array with no buffer");
    if (buffer == 0) return {reinterpret_cast<const char*>(offset), size};
    std::string bytes = read_buffer(buffer, offset, size);
    bytes.resize(size);
    return bytes;
}

Slice keep_range(Recording& recording, GLuint buffer, ByteRange range, std::span<const ByteRange> used) {
    if (buffer == 0) return keep_bound(recording, GL_NONE, 0, range, used);
    const auto bound = bound_for_reading(buffer);
    return keep_bound(recording, GL_COPY_READ_BUFFER, buffer, range, used);
}

Slice keep_indices(Recording& recording, ByteRange range) {
    return keep_bound(recording, GL_ELEMENT_ARRAY_BUFFER, integer(GL_ELEMENT_ARRAY_BUFFER_BINDING), range,
                      {&range, 1});
}

bool may_be_deleted(GLuint buffer) {
    return buffer != 0 && deletion_flag(buffer).load(std::memory_order_relaxed);
}

}  // namespace gsplay::capture

GSPLAY_EXPORT void glDeleteBuffers(GLsizei count, const GLuint* names) {
    for (GLsizei at = 0; at < count; ++at)
        gsplay::capture::deletion_flag(names[at]).store(true, std::memory_order_relaxed);
    GL(DeleteBuffers)(count, names);
}
GSPLAY_ALIAS(glDeleteBuffers, ARB)
