#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "capture/driver.hpp"
#include "capture/frame.hpp"

namespace gsplay::capture {

/// What OpenGL forgets of a program, since its shaders may be deleted or changed once it is linked.
struct Linked {
    std::vector<RecordedShader> shaders{};
};

/// The objects that several contexts share.
struct ShareGroup {
    std::map<GLuint, std::shared_ptr<const Linked>> programs{};
    /// Each shader's text when it was last compiled. It may have been given another since.
    std::map<GLuint, std::string> compiled{};
    std::map<GLuint, GLuint> fetching_programs{};  ///< Our own, by the location that each reads.
};

/// What is known of one of the program's contexts. Its methods need it to be current.
class Context {
public:
    Context(bool is_egl, std::shared_ptr<ShareGroup> group) : shared(std::move(group)), is_egl_(is_egl) {}

    std::shared_ptr<ShareGroup> shared;
    std::vector<GLenum> errors;  ///< The program's own, which we took from OpenGL, for its next `glGetError`.
    std::vector<std::string> debug_groups;
    bool condition_failed = false;  ///< Conditional rendering is dropping draws.

    /// Whether it is of this version, such as 43, or has the extension.
    bool has(int version, std::string_view extension);
    bool is_es() { return described().es_; }
    bool is_compatibility() { return described().compatibility_; }
    /// 21 for OpenGL 2.1.
    int version() { return described().version_; }

    /// An object's label, or nothing.
    std::string label_of(GLenum kind, GLuint name);
    /// The window or other surface that the default framebuffer stands for.
    [[nodiscard]] std::uintptr_t surface(bool for_reading) const;
    [[nodiscard]] Extent surface_size(bool for_reading) const;

private:
    Context& described();

    bool is_egl_;
    int version_ = 0;
    bool es_ = false;
    bool compatibility_ = false;
    std::set<std::string, std::less<>> extensions_;
};

// These need `lock_library`.

void add_context(void* handle, void* shares_with, bool is_egl);
/// Null where this thread has none.
Context* current_context();

}  // namespace gsplay::capture
