#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Processes, signals and the terminal: all that the commands need of the operating system.
namespace gsplay::system {

std::filesystem::path program_file();
/// How many processors this process may use.
int processor_count();
/// The width of the terminal that standard error goes to, or none where it goes elsewhere.
std::optional<int> error_terminal_columns();
bool output_is_terminal();

/// From here on an interrupt ends every `Child` and removes half-written files before it ends this process, a
/// write past a limit on file size fails as one to a full disk does, and output is UTF-8 with plain newlines.
void prepare_process();

/// Ends every `Child`, and begins this program again with the same arguments and one more environment
/// variable.
[[noreturn]] void restart(const char* variable, const std::string& value);

/// What the system knows a process or an open connection by.
using Handle = std::intptr_t;

/// One end of a connection between two processes.
class Channel {
public:
    explicit Channel(Handle handle) : handle_(handle) {}

    /// Both wait until all bytes have passed, and return false where the other end has gone first.
    bool write(const void* bytes, std::size_t size) const;
    bool read(void* bytes, std::size_t size) const;
    [[nodiscard]] Handle handle() const { return handle_; }

private:
    Handle handle_;
};

/// For `Child`: the running program, even after an upgrade has replaced its file.
extern const char* const this_program;

/// A process whose standard input is a channel to this one. It ends when this object does, or this process,
/// however that is stopped.
class Child {
public:
    /// `program` is looked for in PATH, and `words` begin with its name. What it prints goes to `output`.
    /// Throws `std::system_error`.
    Child(const char* program, std::vector<std::string> words, std::FILE* output = stderr);
    ~Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    [[nodiscard]] const Channel& channel() const { return channel_; }
    /// Lets an idle child end while this process goes on.
    void dismiss();
    /// Ends the child's input and waits for it. Unless it succeeded, says how it ended: "was ended by signal
    /// 11 (Segmentation fault)".
    std::optional<std::string> finish();

private:
    Handle process_ = 0;
    Channel channel_{-1};
    Handle lifeline_ = -1;  ///< The child ends when this closes.
    bool dismissed_ = false;
};

/// In a `Child` that is this program: its end of the channel.
Channel connect_to_parent();

/// Whether one of the channels has something to read, or has closed, within `patience`.
bool wait_for_any(std::span<const Channel> channels, std::chrono::milliseconds patience);

}  // namespace gsplay::system
