#include "tools/inspect/flow_likeness.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <cmath>

namespace gsplay::inspection {
namespace {

using glsl::Cell;
using glsl::Cells;
using glsl::Instruction;
using glsl::Origin;

bool is_commutative(const Instruction& each) {
    constexpr std::array ops{spv::OpFAdd,       spv::OpFMul,      spv::OpIAdd,
                             spv::OpIMul,       spv::OpDot,       spv::OpVectorTimesScalar,
                             spv::OpBitwiseAnd, spv::OpBitwiseOr, spv::OpLogicalAnd,
                             spv::OpLogicalOr,  spv::OpIEqual,    spv::OpINotEqual,
                             spv::OpFOrdEqual};
    return std::ranges::count(ops, each.op) > 0 || glsl::calls_standard(each, GLSLstd450FMin) ||
           glsl::calls_standard(each, GLSLstd450FMax) || glsl::calls_standard(each, GLSLstd450Distance);
}

bool mixes_components(const Instruction& each) {
    constexpr std::array functions{GLSLstd450Normalize, GLSLstd450Cross,       GLSLstd450Reflect,
                                   GLSLstd450Refract,   GLSLstd450FaceForward, GLSLstd450MatrixInverse};
    return each.op == spv::OpVectorTimesMatrix || each.op == spv::OpMatrixTimesMatrix ||
           each.op == spv::OpTranspose || each.op == spv::OpOuterProduct ||
           glsl::image_mask_operand(each.op) > 0 || std::ranges::any_of(functions, [&](auto function) {
               return glsl::calls_standard(each, function);
           });
}

/// Each time that a branch was come to, for each of a flow's branches in the order of their first times.
std::vector<std::vector<std::int32_t>> branches_of(const Flow& flow) {
    constexpr std::size_t most_branches = 256;
    std::vector<std::vector<std::int32_t>> branches;
    std::map<const Instruction*, std::size_t> numbers;
    for (std::int32_t i = 0; i < std::ssize(flow.origins); ++i) {
        if (flow[i].kind != Origin::Kind::branch) continue;
        const std::size_t number = numbers.try_emplace(flow[i].instruction, numbers.size()).first->second;
        if (number >= most_branches) continue;
        branches.resize(std::max(branches.size(), number + 1));
        branches[number].push_back(i);
    }
    return branches;
}

bool is_loop_test(const Instruction& branch) {
    return (&branch - 1)->op != spv::OpSelectionMerge;
}

void add_effects(const glsl::Spirv& module, const glsl::Pointers& pointers, std::span<const Instruction> code,
                 std::set<glsl::Id>& called, Likeness::Fork& fork) {
    for (const Instruction& each : code) {
        for (const glsl::PointerUse& use : glsl::pointer_uses(each, pointers))
            if (use.writes) fork.variables.insert(use.path->variable);
        fork.emits = fork.emits || glsl::is_emit(each) || each.op == spv::OpEndPrimitive;
        fork.discards = fork.discards || glsl::is_discard(each);
        if (each.op == spv::OpFunctionCall && called.insert(each[0]).second)
            add_effects(module, pointers, module.function(each[0]).body, called, fork);
    }
}

/// A branch decides about the code up to where its ways meet, or about all of its function if one of them
/// jumps out.
void describe_fork(const glsl::Spirv& module, const Instruction& branch, Likeness::Fork& fork) {
    for (const glsl::Function& function : module.functions) {
        const std::span<const Instruction> body(function.body);
        const auto start = std::ranges::find(body, &branch, [](const Instruction& each) { return &each; });
        if (start == body.end()) continue;
        const glsl::Id merge = is_loop_test(branch) ? branch[2] : (&branch - 1)->operands.at(0);
        const auto end = std::ranges::find(start, body.end(), merge, &Instruction::id);
        const bool jumps_out = std::any_of(start, end, [&](const Instruction& each) {
            return each.op == spv::OpReturn || each.op == spv::OpReturnValue ||
                   (each.op == spv::OpBranch && !is_loop_test(branch) && each[0] != merge &&
                    std::ranges::count(start, end, each[0], &Instruction::id) == 0);
        });
        // The test of a `do` loop comes after its code.
        fork.code = jumps_out || end == start + 1 ? body : std::span(start, end);
        fork.gives_value = end != body.end() && (end + 1)->op == spv::OpPhi;
    }
    std::set<glsl::Id> called;
    add_effects(module, glsl::trace_pointers(module), fork.code, called, fork);
}

}  // namespace

Cell stored_cell(const Flow& flow, Cell cell) {
    while (cell.origin >= 0 && flow[cell.origin].kind == Origin::Kind::load)
        cell = flow[cell.origin].operands[0].at(cell.part);
    return cell;
}

Cell computed_cell(const Flow& flow, Cell cell) {
    for (cell = stored_cell(flow, cell); cell.origin >= 0 && flow[cell.origin].kind == Origin::Kind::store;)
        cell = stored_cell(flow, flow[cell.origin].operands[0].at(cell.part));
    return cell;
}

bool is_operation(const Flow& flow, const Cell& cell) {
    return cell.origin >= 0 && flow[cell.origin].kind == Origin::Kind::operation;
}

std::vector<Cells> operands_behind(const Flow& flow, const Cell& result) {
    const Origin& origin = flow[result.origin];
    std::vector<Cells> operands = origin.operands;
    if (origin.instruction->op == spv::OpMatrixTimesVector) {
        operands[0].clear();
        for (std::size_t i = result.part; i < origin.operands[0].size(); i += origin.results.size())
            operands[0].push_back(origin.operands[0][i]);
    } else if (!mixes_components(*origin.instruction)) {
        for (Cells& operand : operands)
            if (operand.size() == origin.results.size()) operand = {operand[result.part]};
    }
    return operands;
}

bool Likeness::same(double a, double b) const {
    constexpr double least_size = 0.05;
    if (!std::isfinite(a) || !std::isfinite(b)) return a == b || (std::isnan(a) && std::isnan(b));
    return std::abs(a - b) <= rounding_ * std::max({std::abs(a), std::abs(b), least_size});
}

bool Likeness::same(const Cells& a, const Cells& b) const {
    return std::ranges::equal(a, b, [this](const Cell& x, const Cell& y) { return same(x.value, y.value); });
}

bool Likeness::same_operation(const CellPair& results) const {
    const auto kind = [](const Origin& origin) {
        const Instruction& each = *origin.instruction;
        return std::tuple(each.op == spv::OpVectorTimesScalar ? spv::OpFMul : each.op,
                          each.op == spv::OpExtInst ? each[1] : 0, origin.operands.size());
    };
    return kind(port[results.port.origin]) == kind(original[results.original.origin]);
}

std::vector<std::pair<Cells, Cells>> Likeness::paired_operands(const CellPair& results, int depth) const {
    const std::vector<Cells> a = operands_behind(port, results.port);
    std::vector<Cells> b = operands_behind(original, results.original);
    if (a.size() == 2 && b.size() == 2 &&
        (is_commutative(*port[results.port.origin].instruction) || !same_operation(results)) &&
        score(a[0], b[1], depth) + score(a[1], b[0], depth) >
            score(a[0], b[0], depth) + score(a[1], b[1], depth))
        std::swap(b[0], b[1]);
    std::vector<std::pair<Cells, Cells>> pairs;
    for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) pairs.emplace_back(a[i], b[i]);
    return pairs;
}

int Likeness::score(const Cells& a, const Cells& b, int depth) const {
    if (a.size() != b.size() || a.empty()) return 0;
    const auto [x, y] =
        std::ranges::mismatch(a, b, [this](const Cell& x, const Cell& y) { return same(x.value, y.value); });
    // Many values are 0 or 1 by chance.
    if (x == a.end()) return a.size() == 1 && (a[0].value == 0 || a[0].value == 1) ? 2 : 3;
    // Like code counts for less than a like value, since the laps of a loop are all alike.
    return std::min(score(CellPair{*x, *y}, depth), 2);
}

int Likeness::score(const CellPair& pair, int depth) const {
    const CellPair stored{stored_cell(port, pair.port), stored_cell(original, pair.original)};
    const bool same_name = stored.port.origin >= 0 && stored.original.origin >= 0 &&
                           !port[stored.port.origin].name.empty() &&
                           port[stored.port.origin].name == original[stored.original.origin].name;
    const CellPair computed{computed_cell(port, stored.port), computed_cell(original, stored.original)};
    int sum = same_name ? 2 : 0;
    if (computed.port.origin < 0 || computed.original.origin < 0)
        return sum + (computed.port.origin == computed.original.origin ? 1 : 0);
    if (port[computed.port.origin].kind != original[computed.original.origin].kind) return sum;
    if (!is_operation(port, computed.port)) return sum + 1;
    if (same_operation(computed)) sum += 2;
    if (depth > 0)
        for (const auto& [a, b] : paired_operands(computed, 0)) sum += score(a, b, depth - 1);
    return sum;
}

/// `a >= b` for `a < b`, which may go with the two ways exchanged.
bool Likeness::is_inverse(const CellPair& conditions) const {
    constexpr std::array<std::pair<spv::Op, spv::Op>, 5> inverses{
        {{spv::OpFOrdLessThan, spv::OpFOrdGreaterThanEqual},
         {spv::OpFOrdGreaterThan, spv::OpFOrdLessThanEqual},
         {spv::OpSLessThan, spv::OpSGreaterThanEqual},
         {spv::OpSGreaterThan, spv::OpSLessThanEqual},
         {spv::OpIEqual, spv::OpINotEqual}}};
    const Cell a = computed_cell(port, conditions.port);
    const Cell b = computed_cell(original, conditions.original);
    if (!is_operation(port, a) || !is_operation(original, b)) return false;
    const std::pair ops(port[a.origin].instruction->op, original[b.origin].instruction->op);
    return std::ranges::count(inverses, ops) +
                   std::ranges::count(inverses, std::pair(ops.second, ops.first)) >
               0 &&
           std::ranges::equal(port[a.origin].operands, original[b.origin].operands,
                              [this](const Cells& x, const Cells& y) { return same(x, y); });
}

std::vector<Likeness::Fork> Likeness::forks() const {
    constexpr int least_score = 4;
    const auto ours = branches_of(port);
    const auto theirs = branches_of(original);
    const auto conditions = [this](std::int32_t a, std::int32_t b) {
        return CellPair{port[a].operands[0][0], original[b].operands[0][0]};
    };
    // The likeliest pairs come first, and of those the ones that have the same place.
    std::vector<std::tuple<int, std::size_t, std::size_t, std::size_t>> candidates;
    for (std::size_t a = 0; a < ours.size(); ++a)
        for (std::size_t b = 0; b < theirs.size(); ++b)
            if (is_loop_test(*port[ours[a][0]].instruction) ==
                is_loop_test(*original[theirs[b][0]].instruction))
                candidates.emplace_back(-score(conditions(ours[a][0], theirs[b][0])) - (a == b ? 2 : 0),
                                        std::max(a, b) - std::min(a, b), a, b);
    std::ranges::sort(candidates);

    std::vector<bool> our_taken(ours.size());
    std::vector<bool> their_taken(theirs.size());
    std::vector<Fork> found;
    for (const auto& [rank, distance, a, b] : candidates) {
        if (-rank < least_score || our_taken[a] || their_taken[b]) continue;
        our_taken[a] = their_taken[b] = true;
        const auto [x, y] = std::ranges::mismatch(
            ours[a], theirs[b], [&](std::int32_t x, std::int32_t y) { return same(conditions(x, y)); });
        if (x == ours[a].end() || y == theirs[b].end()) continue;
        Fork& fork = found.emplace_back(Fork{{port[*x].results[0], original[*y].results[0]}});
        fork.inverse = is_inverse(conditions(*x, *y));
        describe_fork(port.unit(*x).module, *port[*x].instruction, fork);
    }
    std::ranges::sort(found, {}, [](const Fork& fork) { return fork.conditions.port.origin; });
    return found;
}

}  // namespace gsplay::inspection
