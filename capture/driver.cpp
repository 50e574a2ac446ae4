#include "capture/driver.hpp"

#include <dlfcn.h>

#include <array>
#include <cctype>
#include <string_view>

namespace gsplay::capture {
namespace {

constexpr std::array system_libraries{"libGL.so.1",  "libOpenGL.so.0", "libGLX.so.0",
                                      "libEGL.so.1", "libGLESv2.so.2", "libxcb.so.1"};

/// A library that has the symbol stays open from then on, so that pointers into it hold.
void* symbol_in(const char* library, const char* name) {
    void* const handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) return nullptr;
    void* const symbol = real_dlsym()(handle, name);
    if (symbol == nullptr) dlclose(handle);
    return symbol;
}

void* exported_function(const char* name) {
    if (void* const next = real_dlsym()(RTLD_NEXT, name)) return next;
    for (const char* library : system_libraries)
        if (void* const symbol = symbol_in(library, name)) return symbol;
    return nullptr;
}

/// The program must not find an error of ours in `dlerror`.
[[nodiscard]] auto loader_errors_dropped() {
    return AtEnd([] { dlerror(); });
}

}  // namespace

Lookup real_dlsym() {
    static const auto lookup = reinterpret_cast<Lookup>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
    return lookup;
}

void* real_function(const char* name) {
    const auto dropped = loader_errors_dropped();
    if (void* const exported = exported_function(name)) return exported;
    if (!std::string_view(name).starts_with("gl") && !std::string_view(name).starts_with("egl"))
        return nullptr;
    for (const char* finder : {"glXGetProcAddressARB", "eglGetProcAddress"}) {
        // GLX makes up a function for any name, and EGL for any of OpenGL's.
        const bool is_glx = finder[0] == 'g';
        if (std::string_view(name).starts_with(is_glx ? "egl" : "glX")) continue;
        if (const auto find = reinterpret_cast<void* (*)(const char*)>(exported_function(finder)))
            return find(name);
    }
    return nullptr;
}

void* hook_named(const char* name) {
    const std::string_view word(name);
    const bool may_be_ours =
        word.starts_with("egl") || word.starts_with("xcb_") ||
        (word.starts_with("gl") && std::isupper(static_cast<unsigned char>(name[2])) != 0);
    if (!may_be_ours) return nullptr;
    const auto dropped = loader_errors_dropped();
    static void* const this_library = [] {
        Dl_info info{};
        dladdr(reinterpret_cast<void*>(&hook_named), &info);
        return dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    }();
    return real_dlsym()(this_library, name);
}

bool is_system_function(const void* function, const char* name) {
    const auto dropped = loader_errors_dropped();
    for (const char* library : system_libraries)
        if (symbol_in(library, name) == function) return true;
    return real_dlsym()(RTLD_NEXT, name) == function;
}

}  // namespace gsplay::capture
