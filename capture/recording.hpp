#pragma once

#include <stdexcept>
#include <tuple>
#include <unordered_map>

#include "capture/context.hpp"

namespace gsplay::capture {

/// Thrown by the code that reads a call. Its text follows "uses": "a compute shader".
struct CannotHold : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A box of one level, in OpenGL's coordinates, from `low` up to but not including `high`.
struct Region {
    std::array<int, 3> low{};
    std::array<int, 3> high{};
};

/// Tells a texture, a renderbuffer or a surface's buffer from all others: its share group or surface, its
/// kind of object, and its name. The default textures are all named 0, and have their target as their kind.
using ObjectKey = std::tuple<std::uintptr_t, GLenum, GLuint>;

/// The format that holds an object's texels, which may have one that a scene lacks, such as luminance.
struct StoredFormat {
    Format format = Format::rgba8;
    GLenum read_as = 0;  ///< In place of the format's own channels.
    GLenum read_type = 0;
    std::array<char, 4> channels{'r', 'g', 'b', 'a'};  ///< The swizzle that makes it read as the object does.
};

/// An image of the frame that an object still stands for.
struct LiveImage {
    Index image = none;
    StoredFormat stored{};
    int first_level = 0;  ///< The object's level that is the image's level 0.
    bool written = false;
    std::map<int, Region> uploaded{};  ///< Since its last use, by the object's level.
};

/// The last copy that was taken of a whole buffer.
struct BufferCopy {
    Index blob = none;
    std::size_t read_since = 0;  ///< Bytes that were stored apart, as they differed from the copy.
};

/// What only the library needs of a program.
struct ProgramAccess {
    Index program = none;
    std::vector<GLint> uniform_locations{};  ///< For each element of each loose uniform.
    std::size_t uniform_bytes = 0;
    struct Sampler {
        GLint location = 0;
        GLenum kind = 0;
        GLenum scalar = 0;
        bool shadow = false;
    };
    std::vector<Sampler> samplers{};
    std::vector<std::size_t> feedback_strides{};  ///< In bytes, for each buffer.
    bool reads_vertex_numbers = false;
    bool reads_base_instance = false;
    bool reads_draw_number = false;
    bool chooses_viewport = false;
    bool has_fragment_stage = false;
};

/// The frame that is being recorded, and the call that is being read.
class Recording {
public:
    RecordedFrame frame;
    Context* context = nullptr;
    const char* call = "";
    bool has_draw = false;
    bool is_full = false;  ///< It has passed a limit, and takes no more.

    std::multimap<ObjectKey, LiveImage> images;
    std::map<ObjectKey, BufferCopy> buffers;
    std::map<std::shared_ptr<const Linked>, ProgramAccess> programs;

    /// The blob with these bytes.
    Index keep(std::string bytes);
    void add(RecordedStep::Action action);
    [[nodiscard]] ObjectKey key_of(GLenum kind, GLuint name) const {
        return {reinterpret_cast<std::uintptr_t>(context->shared.get()), kind, name};
    }

private:
    [[noreturn]] void overflow(const std::string& what);

    std::unordered_map<std::string_view, Index> blobs_by_bytes_;
    std::size_t blob_bytes_ = 0;
};

/// Runs OpenGL calls that must succeed.
template <typename Calls>
void must_succeed(const char* what, const Calls& calls) {
    while (GL(GetError)() != GL_NO_ERROR) continue;
    calls();
    if (GL(GetError)() != GL_NO_ERROR)
        throw CannotHold(std::string(what) + " that OpenGL would not read back");
}

}  // namespace gsplay::capture
