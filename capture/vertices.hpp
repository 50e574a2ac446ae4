#pragma once

#include "capture/recording.hpp"

namespace gsplay::capture {

/// One draw, as any of OpenGL's calls asks for it.
struct DrawCall {
    GLenum mode = 0;
    std::int64_t first = 0;  ///< The first vertex, or with indices the base vertex.
    std::int64_t count = 0;
    std::int64_t instances = 1;
    std::int64_t base_instance = 0;
    GLenum index_type = 0;
    const void* indices = nullptr;
};

std::size_t bytes_of_type(GLenum type);

/// The call's numbers, its indices, and the part of each attribute that it reads. False where it has no
/// vertex.
bool read_vertices(Recording& recording, const ProgramAccess& access, const DrawCall& call,
                   RecordedDraw& draw);

}  // namespace gsplay::capture
