#include "glsl/trace/loop_checks.hpp"

#include <algorithm>
#include <utility>

namespace gsplay::glsl::checks {
namespace {

/// Invocations that run side by side share their laps, so one with fewer than this is only a bystander.
constexpr std::uint32_t many_laps = 16384;

/// Whether a loop of two laps, which the compiler cannot unroll, comes out wrong.
Id short_loop_fails(ShadowCode& code, FaultLog& log) {
    const Id laps = log.add_counter("trial_laps");
    const Id sum = log.add_counter("trial_sum");
    const Id zero = log.unknown_zero(code);
    const Id header = code.module.new_id();
    const Id lap = code.module.new_id();
    const Id end = code.module.new_id();
    code.store({laps}, zero);
    code.store({sum}, zero);
    code.statement(spv::OpBranch, {header});
    code.label(header);
    const Id goes_on = code.test(spv::OpULessThan, code.load({laps}), code.word(2));
    code.statement(spv::OpLoopMerge, {end, lap, spv::LoopControlDontUnrollMask});
    code.statement(spv::OpBranchConditional, {goes_on, lap, end});
    code.label(lap);
    const Id count = code.plus_one(laps);
    code.store({sum}, code.value(spv::OpBitwiseXor, code.words_type(), {code.load({sum}), count}));
    code.statement(spv::OpBranch, {header});
    code.label(end);
    return code.test(spv::OpINotEqual, code.load({sum}), code.word(1 ^ 2));
}

struct LapCounters {
    Id all = 0;
    Id longest = 0;  ///< The most laps that a loop made from one entry,
    Id site = 0;     ///< and its site. Both are 0 unless the checks locate.
};

void count_laps(Spirv& module, Function& function, const LapCounters& counters, FaultLog& log) {
    std::map<Id, Id> laps_until;  // By the loop's merge block.
    Id ended = 0;
    edit_function(module, function, [&](Code& plain, Instruction& each) {
        ShadowCode code{plain};
        if (ended != 0 && each.op != spv::OpPhi) code.store({std::exchange(ended, 0)}, code.word(0));
        if (each.op == spv::OpLabel && laps_until.contains(each.id)) ended = laps_until[each.id];
        if (each.op != spv::OpLoopMerge) return;
        code.plus_one(counters.all);
        if (counters.site == 0) return;
        const Id laps = code.plus_one(laps_until[each[0]] = log.add_counter("laps"));
        const Id longest = code.load({counters.longest});
        const Id is_longer = code.test(spv::OpUGreaterThan, laps, longest);
        const Id site = code.word(log.add_site({FaultKind::cut_loop}, each));
        code.store({counters.longest}, code.choose(is_longer, laps, longest));
        code.store({counters.site}, code.choose(is_longer, site, code.load({counters.site})));
    });
}

}  // namespace

void give_loops_exits(Unit& unit) {
    constexpr std::uint32_t most_laps = 1U << 24;
    // Optimised code may use a loop's values after it, which another way out would leave undefined.
    if (!unit.text->files[0].spirv.empty()) return;
    Spirv& module = unit.module;
    Id laps = 0;
    for (Function& function : module.functions) {
        std::set<Id> merges;
        Id is_over = 0;
        edit_function(module, function, [&](Code& plain, Instruction& each) {
            ShadowCode code{plain};
            if (each.op == spv::OpLoopMerge) {
                if (laps == 0)
                    laps = module.add_variable(code.words_type(), spv::StorageClassPrivate, "laps",
                                               code.word(0));
                is_over = code.test(spv::OpUGreaterThan, code.plus_one(laps), code.word(most_laps));
                merges.insert(each[0]);
            } else if (each.op == spv::OpBranch && code.out.back().op == spv::OpLoopMerge) {
                each.op = spv::OpBranchConditional;
                each.operands = {is_over, code.out.back()[0], each[0]};
            } else if (each.op == spv::OpUnreachable && merges.contains(code.out.back().id)) {
                const bool gives_value = module.definition(function.head.type).op != spv::OpTypeVoid;
                each.op = gives_value ? spv::OpReturnValue : spv::OpReturn;
                if (gives_value) each.operands = {module.zero(function.head.type)};
            }
        });
    }
}

void add_loop_checks(Spirv& module, bool locate, FaultLog& log) {
    const auto has_loop = [](const Function& function) {
        return std::ranges::count(function.body, spv::OpLoopMerge, &Instruction::op) > 0;
    };
    if (std::ranges::none_of(module.functions, has_loop)) return;
    const LapCounters counters{log.add_counter("all_laps"), locate ? log.add_counter("longest_laps") : 0,
                               locate ? log.add_counter("longest_loop") : 0};
    for (Function& function : module.functions) count_laps(module, function, counters, log);
    for (Function& function : module.functions) {
        edit_function(module, function, [&](Code& plain, Instruction& each) {
            if (!ends_invocation(module, function, each) || each.op == spv::OpDemoteToHelperInvocationEXT)
                return;
            ShadowCode code{plain};

            const Id ran_long =
                code.test(spv::OpUGreaterThan, code.load({counters.all}), code.word(many_laps));
            if (!locate) return log.suspect(code, ran_long);
            const Id cut = short_loop_fails(code, log);
            const Id laps = code.load({counters.longest});
            log.raise(code, code.load({counters.site}), code.both(cut, ran_long), {laps});
        });
    }
}

}  // namespace gsplay::glsl::checks
