#include <algorithm>

#include "glsl/passes/passes.hpp"
#include "glsl/reflect/stale_outputs.hpp"
#include "glsl/reflect/strips.hpp"
#include "glsl/text/limits.hpp"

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

Id add_counter(Spirv& module, std::string_view name) {
    return module.add_variable(module.int_type(), spv::StorageClassPrivate, name, module.int_constant(0));
}

Id holds(Code& code, spv::Op comparison, Id a, Id b) {
    return code.value(comparison, code.module.intern(spv::OpTypeBool, 0, {}), {a, b});
}

void count_up(Code& code, Id counter) {
    code.store({counter}, code.with_constant(spv::OpIAdd, code.load({counter}), 1));
}

/// Has the shader call a new function in place of each `EmitVertex` or `EndPrimitive`.
void replace_with_function(Spirv& module, spv::Op op, const std::string& name, const Insertion& body) {
    const Id nothing = module.intern(spv::OpTypeVoid, 0, {});
    const Id signature = module.intern(spv::OpTypeFunction, 0, {nothing});
    Function added{{spv::OpFunction, nothing, module.new_id(), {spv::FunctionControlMaskNone, signature}}};
    module.set_name(added.head.id, name + "(");
    for (Function& function : module.functions)
        for (Instruction& each : function.body)
            if (each.op == op) each = {spv::OpFunctionCall, nothing, module.new_id(), {added.head.id}};

    Code code{module, added.body};
    code.label(module.new_id());
    body(code);
    code.statement(spv::OpReturn);
    module.functions.push_back(std::move(added));
}

void emit_up_to(Code& code, std::uint32_t limit) {
    const Id counter = add_counter(code.module, "emitted_vertices");
    code.only_if(holds(code, spv::OpSLessThan, code.load({counter}), code.module.int_constant(limit)), [&] {
        count_up(code, counter);
        code.statement(spv::OpEmitVertex);
    });
}

/// Makes so many invocations of each one. Returns a variable that tells them apart, while `gl_InvocationID`
/// reads as before.
Id multiply_invocations(Spirv& module, std::uint32_t shares) {
    const std::optional<Slot> input = find_built_in(module, spv::StorageClassInput, spv::BuiltInInvocationId);
    const Id invocation =
        input ? input->variable
              : module.add_variable(module.int_type(), spv::StorageClassInput, "gl_InvocationID");
    module.decorate(invocation, spv::DecorationBuiltIn, {spv::BuiltInInvocationId});
    const Id as_before = input ? make_private(module, *input, "invocation") : 0;
    const Id own_share = add_counter(module, "own_share");
    at_start(module, [&](Code& code) {
        code.store({own_share}, code.with_constant(spv::OpSMod, code.load({invocation}), shares));
        if (input) code.store({as_before}, code.with_constant(spv::OpSDiv, code.load({invocation}), shares));
    });
    return own_share;
}

/// A share ends after `size` vertices, at an even place in its strip so that triangles keep their winding.
/// The first `overlap` vertices of the next are emitted twice, which keeps the strip whole.
void emit_own_share(Spirv& module, Id own_share, std::uint32_t size, std::uint32_t overlap) {
    const Id share = add_counter(module, "share");
    const Id in_share = add_counter(module, "vertices_in_share");
    const Id in_strip = add_counter(module, "vertices_in_strip");
    const Id zero = module.int_constant(0);
    replace_with_function(module, spv::OpEndPrimitive, "end_primitive", [&](Code& code) {
        code.store({in_strip}, zero);
        code.statement(spv::OpEndPrimitive);
    });
    replace_with_function(module, spv::OpEmitVertex, "emit_own_share", [&](Code& code) {
        const Id full =
            holds(code, spv::OpSGreaterThanEqual, code.load({in_share}), module.int_constant(size));
        const Id even =
            holds(code, spv::OpIEqual, code.with_constant(spv::OpSMod, code.load({in_strip}), 2), zero);
        code.only_if(holds(code, spv::OpLogicalAnd, full, even), [&] {
            count_up(code, share);
            code.store({in_share}, zero);
        });
        const Id ahead =
            code.value(spv::OpISub, module.int_type(), {code.load({share}), code.load({own_share})});
        const Id overlaps =
            holds(code, spv::OpLogicalAnd, holds(code, spv::OpIEqual, ahead, module.int_constant(1)),
                  holds(code, spv::OpSLessThan, code.load({in_share}), module.int_constant(overlap)));
        code.only_if(holds(code, spv::OpLogicalOr, holds(code, spv::OpIEqual, ahead, zero), overlaps),
                     [&] { code.statement(spv::OpEmitVertex); });
        count_up(code, in_share);
        count_up(code, in_strip);
    });
    module.remove_uncalled_functions();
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

void drop_surplus_strips(Spirv& module) {
    const std::uint32_t limit = module.mode_number(spv::ExecutionModeOutputVertices);
    const Id emitted = add_counter(module, "vertices_in_strips");
    const Id in_strip = add_counter(module, "vertices_in_strip");
    const Id zero = module.int_constant(0);
    replace_with_function(module, spv::OpEndPrimitive, "end_strip", [&](Code& code) {
        code.store({in_strip}, zero);
        code.statement(spv::OpEndPrimitive);
    });
    replace_with_function(module, spv::OpEmitVertex, "emit_into_strip", [&](Code& code) {
        const Id needed = code.with_constant(spv::OpIAdd, code.load({emitted}), output_corners(module));
        const Id has_room = holds(code, spv::OpSLessThanEqual, needed, module.int_constant(limit));
        const Id goes_on = holds(code, spv::OpINotEqual, code.load({in_strip}), zero);
        code.only_if(holds(code, spv::OpLogicalOr, has_room, goes_on), [&] {
            count_up(code, emitted);
            count_up(code, in_strip);
            code.statement(spv::OpEmitVertex);
        });
    });
    module.remove_uncalled_functions();
}

void lower_emits(Spirv& module, bool keep_outputs) {
    const std::uint32_t limit = module.mode_number(spv::ExecutionModeOutputVertices);
    if (limit == 0) module.set_mode(spv::ExecutionModeOutputVertices, {1});  // The least that Vulkan allows.

    std::map<Id, std::uint64_t> known;
    const bool may_pass_limit = most_emits(module, module.entry.function, known) > limit;
    const std::vector<Slot> kept = keep_outputs ? outputs_to_keep(module) : std::vector<Slot>();
    if (may_pass_limit || !kept.empty())
        replace_with_function(module, spv::OpEmitVertex, "emit_vertex", [&](Code& code) {
            may_pass_limit ? emit_up_to(code, limit) : code.statement(spv::OpEmitVertex);
        });
    for (const Slot& output : kept) write_through_copy(module, output);
}

void fit_output_budget(Spirv& module) {
    const std::uint32_t vertices = module.mode_number(spv::ExecutionModeOutputVertices);
    const std::uint32_t invocations = module.mode_number(spv::ExecutionModeInvocations, 1);
    std::size_t components = 0;
    for (const Slot& output : slots_of(module, spv::StorageClassOutput))
        components += output.vertex_type().words();
    const auto room =
        static_cast<std::uint32_t>(limits::sure_total_components / std::max<std::size_t>(components, 1));
    const std::uint32_t overlap = output_corners(module) - 1;
    if (vertices <= room || room <= overlap + 1) return;
    const std::uint32_t size = room - overlap - 1;
    const std::uint32_t shares = (vertices + size - 1) / size;
    if (std::uint64_t{invocations} * shares > limits::sure_invocations) return;
    module.set_mode(spv::ExecutionModeOutputVertices, {room});
    module.set_mode(spv::ExecutionModeInvocations, {invocations * shares});
    emit_own_share(module, multiply_invocations(module, shares), size, overlap);
}

}  // namespace gsplay::glsl
