#include <algorithm>

#include "glsl/passes/passes.hpp"
#include "glsl/reflect/stale_outputs.hpp"

namespace gsplay::glsl {
namespace {

/// More than any `max_vertices`.
constexpr std::uint64_t unbounded_emits = std::uint64_t{1} << 32;

/// How many vertices a function can emit at most.
std::uint64_t most_emits(const Spirv& module, Id function, std::map<Id, std::uint64_t>& known) {
    if (const auto found = known.find(function); found != known.end()) return found->second;
    std::uint64_t count = 0;
    std::set<Id> open_loops;
    for (const Instruction& each : module.function(function).body) {
        if (each.op == spv::OpLoopMerge) open_loops.insert(each[0]);
        if (each.op == spv::OpLabel) open_loops.erase(each.id);
        std::uint64_t more = each.op == spv::OpEmitVertex ? 1 : 0;
        if (each.op == spv::OpFunctionCall) more = most_emits(module, each[0], known);
        count = more > 0 && !open_loops.empty() ? unbounded_emits : std::min(count + more, unbounded_emits);
    }
    return known[function] = count;
}

void emit_up_to(Code& code, std::uint32_t limit) {
    Spirv& module = code.module;
    const Id counter = module.add_variable(module.int_type(), spv::StorageClassPrivate, "emitted_vertices",
                                           module.int_constant(0));
    const Id room = module.new_id();
    const Id end = module.new_id();
    const Id count = code.load({counter});
    const Id fits = code.value(spv::OpSLessThan, module.intern(spv::OpTypeBool, 0, {}),
                               {count, module.int_constant(limit)});
    code.statement(spv::OpSelectionMerge, {end, spv::SelectionControlMaskNone});
    code.statement(spv::OpBranchConditional, {fits, room, end});
    code.label(room);
    code.store({counter}, code.value(spv::OpIAdd, module.int_type(), {count, module.int_constant(1)}));
    code.statement(spv::OpEmitVertex);
    code.statement(spv::OpBranch, {end});
    code.label(end);
}

/// Leaves the module with a single `EmitVertex`, in a function that the shader calls in place of its own.
void emit_through_function(Spirv& module, std::optional<std::uint32_t> limit) {
    const Id nothing = module.intern(spv::OpTypeVoid, 0, {});
    const Id signature = module.intern(spv::OpTypeFunction, 0, {nothing});
    Function emit{{spv::OpFunction, nothing, module.new_id(), {spv::FunctionControlMaskNone, signature}}};
    module.set_name(emit.head.id, "emit_vertex(");
    for (Function& function : module.functions)
        for (Instruction& each : function.body)
            if (each.op == spv::OpEmitVertex)
                each = {spv::OpFunctionCall, nothing, module.new_id(), {emit.head.id}};

    Code code{module, emit.body};
    code.label(module.new_id());
    if (limit) {
        emit_up_to(code, *limit);
    } else {
        code.statement(spv::OpEmitVertex);
    }
    code.statement(spv::OpReturn);
    module.functions.push_back(std::move(emit));
}

std::vector<Slot> outputs_to_keep(const Spirv& module) {
    std::vector<Slot> kept = slots_of(module, spv::StorageClassOutput);
    const std::vector<StaleOutput> stale = stale_outputs(module, Certainty::possible);
    std::erase_if(kept, [&](const Slot& output) {
        return !output.read && std::ranges::none_of(stale, [&](const StaleOutput& each) {
            return each.output.variable == output.variable && each.output.member == output.member;
        });
    });
    return kept;
}

}  // namespace

void control_emits(Spirv& module, bool keep_outputs) {
    const std::uint32_t limit = module.mode(spv::ExecutionModeOutputVertices).value_or(Operands{0}).at(0);
    if (limit == 0) module.set_mode(spv::ExecutionModeOutputVertices, {1});  // The least that Vulkan allows.

    std::map<Id, std::uint64_t> known;
    const bool may_pass_limit = most_emits(module, module.entry.function, known) > limit;
    const std::vector<Slot> kept = keep_outputs ? outputs_to_keep(module) : std::vector<Slot>();
    if (may_pass_limit || !kept.empty())
        emit_through_function(module, may_pass_limit ? std::optional(limit) : std::nullopt);
    for (const Slot& output : kept) write_through_copy(module, output);
}

}  // namespace gsplay::glsl
