#pragma once

#include "common/plan/renderer.hpp"

namespace gsplay::gl {

/// The device of the current context.
DeviceInfo describe_device();

/// Collects the current context's errors and reports of undefined behaviour, for as long as it lives.
class DebugOutput {
public:
    DebugOutput();
    ~DebugOutput();
    DebugOutput(const DebugOutput&) = delete;
    DebugOutput& operator=(const DebugOutput&) = delete;

    std::vector<std::string> take();

private:
    std::vector<std::string> messages_;
};

}  // namespace gsplay::gl
