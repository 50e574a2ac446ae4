#pragma once

#include "app/system/process.hpp"
#include "app/worker/job.hpp"

/// A `Job` or a `Reply` as bytes. Both ends are the same program.
namespace gsplay {

/// A message to a process that has ended is lost; `receive_message` then tells.
template <typename Message>
void send_message(const system::Channel& channel, const Message& message);
/// Waits for a message. None once the other end has gone.
template <typename Message>
std::optional<Message> receive_message(const system::Channel& channel);

}  // namespace gsplay
