#pragma once

#include <optional>
#include <set>

#include "glsl/spirv/slots.hpp"
#include "glsl/trace/shadow_code.hpp"

namespace gsplay::glsl::checks {

/// An input that an earlier stage should have written.
struct Feed {
    Slot input{};
    std::optional<std::uint32_t> sink{};  ///< None where that stage never writes it.
    bool poisoned = false;                ///< That stage may leave it undefined.
};

/// A stage as it was before any check was added.
struct StageFacts {
    Pointers pointers{};
    std::unordered_map<Id, Id> types{};
    std::vector<Feed> feeds{};
    std::vector<Slot> outputs{};  ///< Those that are written. Each one's sink is its index, wrapped round.
    bool locate = false;
    std::uint32_t patch_vertices = 0;  ///< Of a tessellation stage's input, whose arrays are declared longer.

    [[nodiscard]] const Feed* feed_at(const Spirv& module, const Path& path) const;
    /// The type that a pointer points to.
    [[nodiscard]] Id pointee(const Spirv& module, Id pointer) const {
        return module.definition(types.at(pointer))[1];
    }
};

/// GLSL's name for an operation that can make a NaN or an infinity of ordinary numbers. Else empty.
std::string_view risky_operation(const Instruction& instruction);
/// The floats that an instruction makes integers of or takes as a texture coordinate, or 0. A NaN among them
/// gives an ordinary number, which differs between drivers.
Id operand_that_loses_nan(const Instruction& instruction);
bool divides_integers(const Spirv& module, const Instruction& instruction);

/// What may be wrong with each value and variable, and with what each function returns. The rest need no
/// shadow.
class Taint {
public:
    enum Kind : std::uint8_t {
        non_finite = 1,
        undefined = 2,
        unwritten = 4  ///< Its shadow may hold `never_written`.
    };

    Taint(const Spirv& module, const StageFacts& facts);

    [[nodiscard]] bool any(Id id) const { return of(id) != 0; }
    [[nodiscard]] bool has(Id id, Kind kind) const { return (of(id) & kind) != 0; }
    /// Whether an argument is the temporary of an `out` parameter.
    [[nodiscard]] bool is_only_out(Id argument) const { return only_out_.contains(argument); }

private:
    [[nodiscard]] unsigned of(Id id) const;
    void add(Id id, unsigned kinds);
    void find_copies(const Function& function);
    void follow_load(const Instruction& load);
    void follow(const Function& function, const Instruction& each);

    const Spirv& module_;
    const StageFacts& facts_;
    std::unordered_map<Id, unsigned> kinds_;
    /// Loads that the user did not write: of an `out` or `inout` argument, or to write a swizzle.
    std::set<Id> copies_;
    std::set<Id> only_out_;
    bool changed_ = false;
};

}  // namespace gsplay::glsl::checks
