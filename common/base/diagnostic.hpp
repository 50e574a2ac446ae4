#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace gsplay {

/// A place in a user's file. Line 0 stands for the whole file, and an empty path for the command line.
struct Location {
    std::filesystem::path file{};
    int line = 0;
    std::string text{};  ///< The line itself, where it is known.

    bool operator==(const Location&) const = default;
};

enum class Severity { warning, error };

/// A user's mistake. Tests assert the id, never the wording.
struct Diagnostic {
    std::string id;  ///< In kebab case: "unknown-key".
    Location where{};
    std::string cause{};
    std::string remedy{};
    Severity severity = Severity::error;
    std::string reporter{};  ///< "OpenGL" or "Vulkan", where one API found it.

    bool operator==(const Diagnostic&) const = default;
};

/// The id of an error that is the device's shortcoming and no fault of the scene. Shipped examples and
/// piglit files that get only such errors are skipped.
inline constexpr const char* device_lacks = "device-lacks";

/// Diagnostics in the order found, each once.
class Diagnostics {
public:
    void add(Diagnostic diagnostic);
    void add(const Diagnostics& others);
    void error(std::string id, Location where, std::string cause, std::string remedy = {});
    void warning(std::string id, Location where, std::string cause, std::string remedy = {});

    [[nodiscard]] bool has(std::string_view id) const;
    [[nodiscard]] bool has(Severity severity) const;
    [[nodiscard]] bool failed() const { return has(Severity::error); }
    [[nodiscard]] const std::vector<Diagnostic>& all() const { return list_; }

private:
    std::vector<Diagnostic> list_;
};

/// `file:line: error: cause`, then the source line and the remedy where known. Ends with a newline.
std::string to_text(const Diagnostic& diagnostic);
std::string to_text(const Diagnostics& diagnostics);

/// Carries an error out of nested reading code. The function that takes the `Diagnostics` catches it, so
/// its callers see a value.
struct Refusal : std::runtime_error {
    explicit Refusal(Diagnostic reason) : std::runtime_error(reason.cause), diagnostic(std::move(reason)) {}
    Diagnostic diagnostic;
};

[[noreturn]] void refuse(std::string id, Location where, std::string cause, std::string remedy = {});

/// A failure of the machine: no driver, a lost device, a full disk. The text names the cause and the cure.
struct MachineError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

}  // namespace gsplay
