#pragma once

#include "glsl/trace/taint.hpp"

namespace gsplay::glsl::checks {

/// The shadow of each value that has one.
class ValueShadows {
public:
    ValueShadows(const StageFacts& facts, const Taint& taint) : facts_(facts), taint_(taint) {}

    [[nodiscard]] Id of(Id value) const;
    void set(Id value, Id shadow) { shadows_[value] = shadow; }

    /// What the result of an instruction takes over from its operands. An operand that is selected away, or
    /// weighted by an exact zero, gives nothing.
    Id inherited(ShadowCode& code, const Instruction& each) const;

private:
    [[nodiscard]] Id type_of(Id value) const { return facts_.types.at(value); }
    Id rearranged(ShadowCode& code, const Instruction& each) const;
    Id selected(ShadowCode& code, const Instruction& select) const;
    Id computed(ShadowCode& code, const Instruction& each) const;
    Id unless_weightless(ShadowCode& code, const Instruction& each, std::size_t operand, Id shadow) const;

    const StageFacts& facts_;
    const Taint& taint_;
    std::unordered_map<Id, Id> shadows_;
};

/// Whether an operation may make an ordinary number of a NaN or an infinity, as `clamp` and `1.0 / x` do.
bool may_wash(const Instruction& instruction);

}  // namespace gsplay::glsl::checks
