#pragma once

#include "tools/inspect/flow.hpp"

namespace gsplay::inspection {

/// A scalar of the port's, and the one of the original's that it should stand for.
struct CellPair {
    glsl::Cell port{};
    glsl::Cell original{};
};

/// The cell without the loads before it: a store's, an operation's, an input's or a constant.
glsl::Cell stored_cell(const Flow& flow, glsl::Cell cell);
/// The same without the stores.
glsl::Cell computed_cell(const Flow& flow, glsl::Cell cell);
bool is_operation(const Flow& flow, const glsl::Cell& cell);
/// Operand by operand, the cells that a result of an operation depends on.
std::vector<glsl::Cells> operands_behind(const Flow& flow, const glsl::Cell& result);

/// Tells how far the values and the code of a port are those of its original, whatever the names and the
/// order.
class Likeness {
public:
    /// Values within `rounding` of their size are the same.
    Likeness(const Flow& port, const Flow& original, double rounding)
        : port(port), original(original), rounding_(rounding) {}

    const Flow& port;
    const Flow& original;

    [[nodiscard]] bool same(double a, double b) const;
    [[nodiscard]] bool same(const CellPair& pair) const { return same(pair.port.value, pair.original.value); }
    [[nodiscard]] bool same(const glsl::Cells& a, const glsl::Cells& b) const;
    [[nodiscard]] bool same_operation(const CellPair& results) const;

    /// Pairs the operands of two results, in the likelier order where that does not matter.
    [[nodiscard]] std::vector<std::pair<glsl::Cells, glsl::Cells>> paired_operands(const CellPair& results,
                                                                                   int depth = 1) const;
    /// Grows with each name, operation and value that the two have in common, so many operations deep.
    [[nodiscard]] int score(const CellPair& pair, int depth = 2) const;

    /// The first time that a branch of the port goes another way than its like in the original.
    struct Fork {
        CellPair conditions{};                      ///< The results of the two branches.
        std::set<glsl::Id> variables{};             ///< That the port may write, or not, by this branch.
        std::span<const glsl::Instruction> code{};  ///< That it decides about.
        bool emits = false;
        bool discards = false;
        bool gives_value = false;  ///< It is part of `&&`, `||` or `?:`.
        bool inverse =
            false;  ///< The condition is the opposite, so the two ways may have changed places too.
    };
    /// In the order in which the port comes to them.
    [[nodiscard]] std::vector<Fork> forks() const;

private:
    [[nodiscard]] int score(const glsl::Cells& a, const glsl::Cells& b, int depth) const;
    [[nodiscard]] bool is_inverse(const CellPair& conditions) const;

    double rounding_;
};

}  // namespace gsplay::inspection
