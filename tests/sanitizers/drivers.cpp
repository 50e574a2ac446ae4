// Linked into every program of a sanitizer build, to keep the drivers' own faults out of the reports.

/// A driver that is unloaded takes its globals with it, and all that they point to then looks leaked.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}

/// Otherwise it guesses where a loaded driver's thread-local storage lies, and a wrong guess crashes the leak
/// check.
extern "C" const char* __asan_default_options() {
    return "intercept_tls_get_addr=0";
}

extern "C" const char* __lsan_default_suppressions() {
    return "leak:libVkLayer_khronos_validation\n";
}

extern "C" const char* __lsan_default_options() {
    return "print_suppressions=0";
}

extern "C" const char* __ubsan_default_options() {
    return "print_stacktrace=1";
}

/// The drivers are not instrumented, so the thread sanitizer cannot see how their threads keep in step.
extern "C" const char* __tsan_default_options() {
    return "ignore_noninstrumented_modules=1:halt_on_error=1";
}

extern "C" const char* __tsan_default_suppressions() {
    return "race:_dri.so\nrace:libgallium\nrace:libvulkan_lvp\nrace:libLLVM\nrace:libVkLayer\n"
           "mutex:_dri.so\nmutex:libgallium\nmutex:libvulkan_lvp\nmutex:libVkLayer\n"
           "deadlock:_dri.so\ndeadlock:libgallium\ndeadlock:libvulkan_lvp\ndeadlock:libVkLayer\n";
}
