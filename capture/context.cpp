#include "capture/context.hpp"

#include <cstdio>

#include "capture/window_system.hpp"

namespace gsplay::capture {
namespace {

struct Contexts {
    /// One stays until its handle is given out again, as a destroyed context lives on while it is current.
    std::map<void*, std::unique_ptr<Context>> by_handle;
    bool uses_glx = false;
    bool uses_egl = false;
};

/// Never destroyed: other threads may draw while the program exits.
Contexts& contexts() {
    static auto* const all = new Contexts;
    return *all;
}

}  // namespace

Context& Context::described() {
    if (version_ != 0) return *this;
    const auto* const text = reinterpret_cast<const char*>(GL(GetString)(GL_VERSION));
    const std::string version = text != nullptr ? text : "";
    es_ = version.starts_with("OpenGL ES");
    const std::size_t digit = version.find_first_of("123456789");
    version_ = digit < version.size() - 2 ? (version[digit] - '0') * 10 + version[digit + 2] - '0' : 10;
    if (version_ >= 30)
        for (GLint index = integer(GL_NUM_EXTENSIONS); index-- > 0;)
            extensions_.emplace(reinterpret_cast<const char*>(GL(GetStringi)(GL_EXTENSIONS, index)));
    compatibility_ =
        !es_ && (version_ >= 32   ? (integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) == 0
                 : version_ == 31 ? extensions_.contains("GL_ARB_compatibility")
                                  : true);
    return *this;
}

bool Context::has(int version, std::string_view extension) {
    return (!is_es() && version_ >= version) || extensions_.contains(extension);
}

std::string Context::label_of(GLenum kind, GLuint name) {
    if (name == 0 || is_es() || !has(43, "GL_KHR_debug")) return {};
    std::array<char, 256> label{};
    GL(GetObjectLabel)(kind, name, label.size(), nullptr, label.data());
    return label.data();
}

std::uintptr_t Context::surface(bool for_reading) const {
    if (is_egl_)
        return reinterpret_cast<std::uintptr_t>(
            GSPLAY_REAL(eglGetCurrentSurface)(for_reading ? egl_read : egl_draw));
    return for_reading ? GSPLAY_REAL(glXGetCurrentReadDrawable)() : GSPLAY_REAL(glXGetCurrentDrawable)();
}

Extent Context::surface_size(bool for_reading) const {
    const auto side = [&](int glx_name, EglInt egl_name) {
        if (is_egl_) {
            EglInt value = 0;
            GSPLAY_REAL(eglQuerySurface)
            (GSPLAY_REAL(eglGetCurrentDisplay)(), reinterpret_cast<void*>(surface(for_reading)), egl_name,
             &value);
            return value;
        }
        unsigned value = 0;
        GSPLAY_REAL(glXQueryDrawable)
        (GSPLAY_REAL(glXGetCurrentDisplay)(), surface(for_reading), glx_name, &value);
        return static_cast<int>(value);
    };
    return {side(glx_width, egl_width), side(glx_height, egl_height)};
}

void add_context(void* handle, void* shares_with, bool is_egl) {
    Contexts& all = contexts();
    (is_egl ? all.uses_egl : all.uses_glx) = true;
    const auto other = all.by_handle.find(shares_with);
    all.by_handle[handle] = std::make_unique<Context>(
        is_egl, other != all.by_handle.end() ? other->second->shared : std::make_shared<ShareGroup>());
}

Context* current_context() {
    const Contexts& all = contexts();
    void* handle = all.uses_glx ? GSPLAY_REAL(glXGetCurrentContext)() : nullptr;
    if (handle == nullptr && all.uses_egl) handle = GSPLAY_REAL(eglGetCurrentContext)();
    const auto found = all.by_handle.find(handle);
    return found == all.by_handle.end() ? nullptr : found->second.get();
}

}  // namespace gsplay::capture
