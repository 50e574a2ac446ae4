#include "glsl/reflect/strips.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "glsl/spirv/code.hpp"

namespace gsplay::glsl {
namespace {

/// Past this much work the strips are taken to depend on the data, which is never wrong.
constexpr std::size_t most_analysis_work = 2'000'000;

/// The result of an operation on 32-bit integers and booleans, where it is one that counts loops.
std::optional<std::uint32_t> integer_result(spv::Op op, std::uint32_t a, std::uint32_t b) {
    const auto signed_a = static_cast<std::int32_t>(a);
    const auto signed_b = static_cast<std::int32_t>(b);
    // Drivers disagree on what is left of a negative number, and on shifts past the last bit.
    const auto where = [](bool defined, std::uint32_t value) {
        return defined ? std::optional(value) : std::nullopt;
    };
    switch (op) {
        case spv::OpIAdd: return a + b;
        case spv::OpISub: return a - b;
        case spv::OpIMul: return a * b;
        case spv::OpSDiv:
        case spv::OpUDiv: return where(signed_a >= 0 && signed_b > 0, a / std::max(b, 1U));
        case spv::OpSMod:
        case spv::OpUMod: return where(signed_a >= 0 && signed_b > 0, a % std::max(b, 1U));
        case spv::OpShiftLeftLogical: return where(b < 32, a << b % 32);
        case spv::OpShiftRightLogical:
        case spv::OpShiftRightArithmetic: return where(signed_a >= 0 && b < 32, a >> b % 32);
        case spv::OpBitwiseAnd:
        case spv::OpLogicalAnd: return a & b;
        case spv::OpBitwiseOr:
        case spv::OpLogicalOr: return a | b;
        case spv::OpBitwiseXor: return a ^ b;
        case spv::OpIEqual:
        case spv::OpLogicalEqual: return a == b;
        case spv::OpINotEqual:
        case spv::OpLogicalNotEqual: return a != b;
        case spv::OpSLessThan: return signed_a < signed_b;
        case spv::OpSLessThanEqual: return signed_a <= signed_b;
        case spv::OpSGreaterThan: return signed_a > signed_b;
        case spv::OpSGreaterThanEqual: return signed_a >= signed_b;
        case spv::OpULessThan: return a < b;
        case spv::OpULessThanEqual: return a <= b;
        case spv::OpUGreaterThan: return a > b;
        case spv::OpUGreaterThanEqual: return a >= b;
        case spv::OpSNegate: return 0 - a;
        case spv::OpLogicalNot: return a == 0;
        case spv::OpBitcast: return a;
        default: return std::nullopt;
    }
}

/// Constant propagation, done apart for each count of emitted vertices. So a loop that emits is unrolled,
/// one that does not is soon left, and a branch on data is followed both ways.
class StripTracer {
public:
    /// It also keeps apart the first `most_laps` laps of each loop that emits, which takes longer and stays
    /// exact where a lap may emit nothing.
    StripTracer(const Spirv& module, std::uint32_t limit, bool points, std::uint32_t most_laps = 0)
        : module_(module),
          pointers_(trace_pointers(module)),
          limit_(limit),
          points_(points),
          most_laps_(most_laps) {
        for (const Function& function : module.functions)
            for (const Instruction& each : function.body)
                if (each.op == spv::OpLabel) blocks_[each.id] = &each;
        Values start;
        for (const Id variable : module.variables_in(spv::StorageClassPrivate))
            if (const Operands& operands = module.variables.at(variable).operands; operands.size() > 1)
                assign(start, variable, value_of(start, operands[1]));
        for (const Function& function : module.functions)
            if (function.head.id == module.entry.function || emits(function.head.id))
                followed_.insert(function.head.id);
            else
                note_untracked(function);
        arrive({.next = module.function(module.entry.function).body.data()}, start);
    }

    /// False where it gives up.
    bool trace() {
        while (!waiting_.empty() && work_ < most_analysis_work) {
            const Place place = waiting_.extract(waiting_.begin()).value();
            run_block(place, reached_.at(place));
        }
        return waiting_.empty();
    }

    // Counts of vertices at which some run does each of these.
    std::set<std::uint32_t> ends_strip{0};
    std::set<std::uint32_t> starts_strip;
    std::set<std::uint32_t> continues_strip;
    std::set<std::uint32_t> stops;

private:
    /// What is known of results and of scalar variables. A pointer parameter has its variable.
    using Values = std::map<Id, std::uint32_t>;

    struct Place {
        std::uint32_t emitted = 0;
        bool in_strip = false;
        std::vector<const Instruction*> calls{};
        const Instruction* next = nullptr;
        std::map<Id, std::uint32_t> laps{};  ///< By the label after each loop.
        bool operator<(const Place& other) const {
            return std::tie(emitted, calls, next, in_strip, laps) <
                   std::tie(other.emitted, other.calls, other.next, other.in_strip, other.laps);
        }
    };

    bool emits(Id function) {
        if (const auto known = emitting_.find(function); known != emitting_.end()) return known->second;
        const bool found = std::ranges::any_of(module_.function(function).body, [&](const Instruction& each) {
            return each.op == spv::OpEmitVertex || each.op == spv::OpEndPrimitive ||
                   (each.op == spv::OpFunctionCall && emits(each[0]));
        });
        return emitting_[function] = found;
    }

    /// A function that emits nothing is stepped over, so nothing is known of what it writes.
    void note_untracked(const Function& function) {
        for (const Instruction& each : function.body)
            for (const PointerUse& use : pointer_uses(each, pointers_))
                if (use.writes) untracked_.insert(use.path->variable);
    }

    [[nodiscard]] bool is_counter(Id type) const {
        const Instruction& found = module_.definition(type);
        return found.op == spv::OpTypeBool || (found.op == spv::OpTypeInt && found[0] == 32);
    }

    [[nodiscard]] std::optional<std::uint32_t> value_of(const Values& values, Id id) const {
        if (const auto found = values.find(id); found != values.end()) return found->second;
        if (!module_.defines(id)) return std::nullopt;
        const Instruction& constant = module_.definition(id);
        if (constant.type == 0 || !is_counter(constant.type)) return std::nullopt;
        if (constant.op == spv::OpConstantTrue) return 1;
        if (constant.op == spv::OpConstantFalse || constant.op == spv::OpConstantNull) return 0;
        return constant.op == spv::OpConstant ? std::optional(constant[0]) : std::nullopt;
    }

    static void assign(Values& values, Id id, std::optional<std::uint32_t> value) {
        if (value)
            values[id] = *value;
        else
            values.erase(id);
    }

    /// The variable behind a pointer parameter, or else the pointer itself.
    [[nodiscard]] Id variable_of(const Values& values, Id pointer) const {
        return parameters_.contains(pointer) ? values.at(pointer) : pointer;
    }

    /// Keeps what all the ways to a place agree on, and goes on from there if that is news.
    void arrive(const Place& place, const Values& values) {
        work_ += values.size() + 1;
        const auto [known, is_new] = reached_.try_emplace(place, values);
        const auto dropped = std::erase_if(known->second, [&](const auto& entry) {
            const auto other = values.find(entry.first);
            return other == values.end() || other->second != entry.second;
        });
        if (is_new || dropped > 0) waiting_.insert(place);
    }

    void branch(Place place, const Values& values, Id label) {
        place.next = blocks_.at(label);
        place.laps.erase(label);
        arrive(place, values);
    }

    void branch_by_value(const Place& place, const Values& values, const Instruction& each) {
        const std::optional<std::uint32_t> value = value_of(values, each[0]);
        if (each.op == spv::OpBranchConditional) {
            if (value != 0U) branch(place, values, each[1]);
            if (value.value_or(0) == 0) branch(place, values, each[2]);
            return;
        }
        for (std::size_t i = 2; i < each.operands.size(); i += 2) {
            if (value.value_or(each[i]) == each[i]) branch(place, values, each[i + 1]);
            if (value == each[i]) return;
        }
        branch(place, values, each[1]);
    }

    void call(Place& place, Values& values, const Instruction& each) {
        place.calls.push_back(&each);
        place.next = module_.function(each[0]).body.data();
        for (std::size_t i = 1; place.next->op == spv::OpFunctionParameter; ++i, ++place.next) {
            const bool pointer = pointers_.contains(place.next->id);
            if (pointer) parameters_.insert(place.next->id);
            assign(values, place.next->id,
                   pointer ? variable_of(values, each[i]) : value_of(values, each[i]));
        }
    }

    void emit(Place& place) {
        if (place.emitted == limit_) return;
        (place.in_strip ? continues_strip : starts_strip).insert(place.emitted);
        ++place.emitted;
        place.in_strip = true;
        if (points_) end_strip(place);
    }

    void count_lap(Place& place, Id end) {
        if (most_laps_ > 0 && std::any_of(place.next, blocks_.at(end), [&](const Instruction& each) {
                return each.op == spv::OpEmitVertex || (each.op == spv::OpFunctionCall && emits(each[0]));
            }))
            place.laps[end] = std::min(place.laps[end] + 1, most_laps_);
    }

    void end_strip(Place& place) {
        ends_strip.insert(place.emitted);
        place.in_strip = false;
    }

    void evaluate(Values& values, const Instruction& each) const {
        for (const PointerUse& use : pointer_uses(each, pointers_))
            if (use.writes) values.erase(variable_of(values, use.path->variable));
        std::optional<std::uint32_t> result;
        if (each.op == spv::OpStore) {
            // Only whole scalars are followed, so never what an access chain points to.
            if (pointers_.at(each[0]).indices.empty() &&
                pointers_.at(variable_of(values, each[0])).indices.empty())
                assign(values, variable_of(values, each[0]), value_of(values, each[1]));
        } else if (each.op == spv::OpLoad) {
            const Id variable = variable_of(values, each[0]);
            if (!untracked_.contains(variable)) result = value_of(values, variable);
        } else if (each.id != 0 && each.type != 0 && is_counter(each.type) && !each.operands.empty()) {
            const auto a = value_of(values, each.operands.front());
            const auto b = value_of(values, each.operands.back());
            if (a && b) result = integer_result(each.op, *a, *b);
        }
        if (each.id != 0) assign(values, each.id, result);
    }

    void run_block(Place place, Values values) {
        for (;; ++work_) {
            const Instruction& each = *place.next++;
            switch (each.op) {
                case spv::OpBranch: return branch(place, values, each[0]);
                case spv::OpBranchConditional:
                case spv::OpSwitch: return branch_by_value(place, values, each);
                case spv::OpUnreachable: return;
                case spv::OpReturn:
                case spv::OpReturnValue:
                    if (place.calls.empty()) {
                        stops.insert(place.emitted);
                        return end_strip(place);
                    }
                    assign(values, place.calls.back()->id,
                           each.operands.empty() ? std::nullopt : value_of(values, each[0]));
                    place.next = place.calls.back() + 1;
                    place.calls.pop_back();
                    break;
                case spv::OpLoopMerge: count_lap(place, each[0]); break;
                case spv::OpEmitVertex: emit(place); break;
                case spv::OpEndPrimitive: end_strip(place); break;
                default:
                    if (each.op == spv::OpFunctionCall && followed_.contains(each[0]))
                        call(place, values, each);
                    else
                        evaluate(values, each);
            }
        }
    }

    const Spirv& module_;
    Pointers pointers_;
    std::uint32_t limit_;
    bool points_;
    std::uint32_t most_laps_;
    std::unordered_map<Id, const Instruction*> blocks_;
    std::map<Id, bool> emitting_;
    std::set<Id> followed_;
    std::set<Id> untracked_;
    std::set<Id> parameters_;
    std::map<Place, Values> reached_;
    std::set<Place> waiting_;
    std::size_t work_ = 0;
};

}  // namespace

std::uint32_t Strips::primitives() const {
    const auto in_strip = [this](std::uint32_t length) { return std::max(length + 1, corners) - corners; };
    std::uint32_t sum = 0;
    for (const std::uint32_t length : lengths) sum += in_strip(length);
    return lengths.empty() ? in_strip(vertices) : sum;
}

bool may_pass_max_vertices(const Spirv& geometry) {
    const std::uint32_t limit = geometry.mode(spv::ExecutionModeOutputVertices).value_or(Operands{0}).at(0);
    return std::ranges::none_of(std::array{0U, 130U}, [&](std::uint32_t most_laps) {
        StripTracer tracer(geometry, limit + 1, true, most_laps);
        return tracer.trace() && !tracer.stops.contains(limit + 1);
    });
}

std::uint32_t output_corners(const Spirv& geometry) {
    return geometry.mode(spv::ExecutionModeOutputTriangleStrip) ? 3
           : geometry.mode(spv::ExecutionModeOutputLineStrip)   ? 2
                                                                : 1;
}

bool may_start_surplus_strips(const Spirv& geometry) {
    const std::uint32_t corners = output_corners(geometry);
    if (corners == 1) return false;
    const std::uint32_t limit = geometry.mode_number(spv::ExecutionModeOutputVertices);
    StripTracer tracer(geometry, limit, false);
    return !tracer.trace() || tracer.starts_strip.size() > std::max(limit + 1, corners) - corners;
}

Strips strips_of(const Spirv& geometry) {
    Strips strips{.corners = output_corners(geometry),
                  .vertices = geometry.mode(spv::ExecutionModeOutputVertices).value_or(Operands{0}).at(0)};
    StripTracer tracer(geometry, strips.vertices, strips.corners == 1);
    if (!tracer.trace() || tracer.stops.empty()) return strips;

    strips.vertices = *tracer.stops.rbegin();
    if (std::ranges::any_of(tracer.continues_strip,
                            [&](auto count) { return tracer.ends_strip.contains(count); }))
        return strips;
    for (std::uint32_t start = 0; const std::uint32_t end : tracer.ends_strip)
        if (end > 0 && end <= strips.vertices) strips.lengths.push_back(end - std::exchange(start, end));
    strips.always_all = tracer.stops.size() == 1;
    return strips;
}

}  // namespace gsplay::glsl
