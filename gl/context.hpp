#pragma once

#include "common/plan/renderer.hpp"

namespace gsplay::gl {

/// An OpenGL 3.3 core context with no display, through EGL. It is current on the thread that makes it, for
/// as long as it lives.
class HeadlessContext {
public:
    /// Throws `MachineError`.
    explicit HeadlessContext(const DeviceOptions& options);
    ~HeadlessContext();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;

private:
    void* display_ = nullptr;
    void* context_ = nullptr;
};

/// The device that a `HeadlessContext` would get. It leaves the calling thread's context alone.
std::optional<DeviceInfo> headless_device(const DeviceOptions& options);

using Procedure = void (*)();

/// Loads OpenGL's functions for a window's current context. Throws `MachineError` below OpenGL 3.3.
void load_functions(Procedure (*find)(const char*));

}  // namespace gsplay::gl
