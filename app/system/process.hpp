#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

/// Processes, signals and the terminal: all that the commands need of the operating system.
namespace gsplay::system {

std::filesystem::path program_file();
/// How many processors this process may use.
int processor_count();
/// The width of the terminal that standard error goes to, or none where it goes elsewhere.
std::optional<int> error_terminal_columns();
bool output_is_terminal();

/// From here on an interrupt ends every `Child` and removes half-written files before it ends this process,
/// and a write past a limit on file size fails as one to a full disk does.
void clean_up_on_interrupt();

/// One end of a connection between two processes, which carries whole messages.
class Channel {
public:
    explicit Channel(int descriptor) : descriptor_(descriptor) {}

    /// A message to a process that has ended is lost; `receive` then tells.
    void send(std::string_view message) const;
    /// Waits for a message. None once the other end has gone.
    [[nodiscard]] std::optional<std::string> receive() const;
    [[nodiscard]] int descriptor() const { return descriptor_; }

private:
    int descriptor_;
};

/// A process that serves this one over a channel. It ends when this object does, or this process.
class Child {
public:
    using Serve = std::function<void(const Channel&)>;

    /// Runs `serve` in a copy of this process, which must have started no thread and no driver.
    explicit Child(const Serve& serve);
    /// Starts this program afresh with one argument, at which it must call `serve_parent`.
    explicit Child(std::string_view argument);
    ~Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    [[nodiscard]] const Channel& channel() const { return channel_; }
    /// Tells an idle child that no more will come, so that it ends while this process goes on.
    void dismiss();
    /// Waits for a child that is ending, and says how it did: "was ended by signal 11 (Segmentation fault)".
    std::string cause_of_end();

private:
    int pid_ = 0;
    Channel channel_{-1};
    bool dismissed_ = false;
};

/// The child's side. It ends the process when `serve` returns, or at once if the parent goes first.
[[noreturn]] void serve_parent(const Child::Serve& serve);

/// The index of a channel that has a message or has closed. None if `patience` runs out first.
std::optional<std::size_t> wait_for_any(std::span<const Channel> channels,
                                        std::chrono::milliseconds patience);

}  // namespace gsplay::system
