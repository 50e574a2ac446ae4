#pragma once

#include <string>

#include "app/batch/result.hpp"

/// What passes between gsplay and its worker processes. Both ends are the same program.
namespace gsplay {

struct BatchReply {
    std::optional<SceneResult> result{};  ///< None says that the devices are open and the scene has begun.
    bool spent = false;                   ///< A device may be lost: give this worker no more.
};

struct TrialRequest {
    DeviceOptions device{};
    std::optional<Api> api{};
    std::optional<SceneRef> ref{};  ///< None only opens the devices, and gets no reply.
    SceneOptions options{};
    Conventions conventions{};
};

struct TrialReply {
    FileSet files{};
    bool done = false;
};

/// For the three types above.
template <typename Message>
std::string pack(const Message& message);
template <typename Message>
Message unpack(const std::string& bytes);

}  // namespace gsplay
