#include "glsl/trace/steps.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <utility>

#include "glsl/trace/loop_checks.hpp"

namespace gsplay::glsl {
namespace {

Id logic(Code& code, spv::Op op, Operands operands) {
    return code.value(op, code.module.intern(spv::OpTypeBool, 0, {}), std::move(operands));
}

/// Whether these coordinates are the chosen ones.
Id is_chosen(Code& code, StageLog& log, const LogLayout& layout,
             std::initializer_list<Coordinate> coordinates) {
    Id all = log.truth(true);
    for (const Coordinate which : coordinates) {
        const Id wanted = log.load(code, log.word(layout.chosen + static_cast<std::uint32_t>(which)));
        all = logic(code, spv::OpLogicalAnd,
                    {all, logic(code, spv::OpIEqual, {log.coordinate(code, which), wanted})});
    }
    return all;
}

/// Inserts code before each instruction that ends the invocation.
void before_ending(Spirv& module, const std::function<void(Code&, bool discards)>& insert) {
    for (Function& function : module.functions)
        edit_function(module, function, [&](Code& code, Instruction& each) {
            if (is_discard(each) || (each.op == spv::OpReturn && function.head.id == module.entry.function))
                insert(code, is_discard(each));
        });
}

bool holds_numbers(const Spirv& module, Id type) {
    const spv::Op op = type == 0 ? spv::OpNop : module.definition(type).op;
    if (op == spv::OpTypeArray) return holds_numbers(module, module.part_of(type, 0));
    return op == spv::OpTypeBool || op == spv::OpTypeInt || op == spv::OpTypeFloat ||
           op == spv::OpTypeVector || op == spv::OpTypeMatrix || op == spv::OpTypeStruct;
}

/// Finds the results that the log must have, for a replay to know each value that is stored, passed or
/// returned.
class RecordedResults {
public:
    RecordedResults(const Spirv& module, bool every_value)
        : module_(module), types_(types_of_values(module)), pointers_(trace_pointers(module)) {
        for (const Function& function : module.functions)
            for (const Instruction& each : function.body)
                if (each.id != 0) results_[each.id] = &each;
        for (const Function& function : module.functions) {
            for (const Instruction& each : function.body) {
                if (every_value) need(each.id);
                if (each.op == spv::OpStore) need(each[1]);
                if (each.op == spv::OpReturnValue) need(each[0]);
                if (each.op == spv::OpFunctionCall) need_operands(each, 1, each.operands.size());
            }
        }
        while (!waiting_.empty()) {
            const Instruction& result = *waiting_.back();
            waiting_.pop_back();
            look_at(result);
        }
    }

    std::unordered_set<Id> recorded;

private:
    void need(Id value) {
        const auto found = results_.find(value);
        if (found == results_.end()) return;
        if (holds_numbers(module_, found->second->type)) waiting_.push_back(found->second);
        results_.erase(found);
    }

    void need_operands(const Instruction& user, std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) need(user[i]);
    }

    /// An index may lead outside the variable, where only the driver knows what is read.
    [[nodiscard]] bool is_known(Id pointer) const {
        const auto path = pointers_.find(pointer);
        return path != pointers_.end() &&
               is_replayed(static_cast<spv::StorageClass>(module_.definition(types_.at(pointer))[0])) &&
               std::ranges::all_of(path->second.indices,
                                   [&](Id index) { return module_.constant(index).has_value(); });
    }

    void look_at(const Instruction& result) {
        if (result.op == spv::OpFunctionCall || result.op == spv::OpFunctionParameter ||
            result.op == spv::OpUndef)
            return;
        if (result.op == spv::OpLoad ? !is_known(result[0]) : !only_moves(result))
            recorded.insert(result.id);
        else if (result.op == spv::OpCompositeConstruct || result.op == spv::OpPhi)
            need_operands(result, 0, result.operands.size());
        else if (result.op != spv::OpLoad)
            need_operands(result, 0,
                          result.op == spv::OpVectorShuffle || result.op == spv::OpCompositeInsert ? 2 : 1);
    }

    const Spirv& module_;
    std::unordered_map<Id, Id> types_;
    Pointers pointers_;
    std::unordered_map<Id, const Instruction*> results_;  ///< Those not yet needed.
    std::vector<const Instruction*> waiting_;
};

class StepRecorder {
public:
    StepRecorder(StageLog& log, LogLayout& layout, std::uint32_t room, bool every_value)
        : log_(log),
          module_(log.unit.module),
          layout_(layout),
          room_(room),
          sites_{.unit = log.unit,
                 .every_value = every_value,
                 .recorded = RecordedResults(module_, every_value).recorded},
          types_(types_of_values(module_)),
          recording_(
              module_.add_variable(module_.intern(spv::OpTypeBool, 0, {}), spv::StorageClassPrivate, "")),
          written_(module_.add_variable(log.word_type(), spv::StorageClassPrivate, "")) {}

    StepSites run() {
        describe_stage();
        for (Function& function : module_.functions) record_function(function);
        checks::give_loops_exits(log_.unit);
        before_ending(module_, [&](Code& code, bool discards) { end(code, discards); });
        at_start(module_, [&](Code& code) { start(code); });
        return std::move(sites_);
    }

private:
    void describe_stage() {
        for (const Instruction& each : module_.definitions())
            if (each.op == spv::OpSpecConstantOp) sites_.derived_constants.push_back(each.id);
        sites_.inputs = slots_of(module_, spv::StorageClassInput);
        sites_.outputs = slots_of(module_, spv::StorageClassOutput);
        if (log_.unit.stage == Stage::geometry) sites_.corner_count = input_vertices(log_.unit);
        std::erase_if(sites_.inputs, [](const Slot& slot) { return !slot.read; });
        std::erase_if(sites_.outputs, [](const Slot& slot) { return !slot.written; });
        std::uint32_t output_words = 0;
        for (const Slot& output : sites_.outputs) output_words += output.vertex_type().words();
        layout_.chosen = log_.reserve(coordinate_count);
        sites_.started = log_.reserve(1);
        sites_.corners = log_.reserve(sites_.corner_count);
        sites_.last_outputs = log_.reserve(output_words);
    }

    void add(Code& code, Id value, Id type) {
        for (const Id word : log_.words_of(code, value, type)) pending_.push_back(word);
    }

    void add(Code& code, const std::vector<Slot>& slots) {
        for (const Slot& slot : slots)
            for (const std::vector<std::uint32_t>& element : elements_of(slot))
                add(code, code.load(slot.path(code, element)), slot.type.id);
    }

    /// Writes the pending words. The recording ends where they do not fit.
    void flush(Code& code) {
        if (pending_.empty()) return;
        const Id type = log_.word_type();
        const Id before = code.load({written_});
        const Id after = code.value(spv::OpIAdd, type, {before, log_.word(pending_.size())});
        const Id fits = logic(code, spv::OpULessThanEqual, {after, log_.word(room_)});
        const Id writes = logic(code, spv::OpLogicalAnd, {code.load({recording_}), fits});
        log_.store(code, writes, code.value(spv::OpIAdd, type, {before, log_.word(layout_.records)}),
                   pending_);
        code.store({written_}, code.value(spv::OpSelect, type, {writes, after, before}));
        code.store({recording_}, writes);
        pending_.clear();
    }

    void record_function(Function& function) {
        Code code{module_, function.body};
        const std::vector<Instruction> body = std::exchange(function.body, {});
        for (std::size_t i = 0; i < body.size(); ++i) {
            const Instruction& each = body[i];
            // Nothing may stand between a merge instruction and its branch.
            const auto merges = [](const Instruction& other) {
                return other.op == spv::OpSelectionMerge || other.op == spv::OpLoopMerge;
            };
            if (i == 0 || !merges(body[i - 1])) record_before(code, merges(each) ? body.at(i + 1) : each);
            function.body.push_back(each);
            if (sites_.recorded.contains(each.id)) add(code, each.id, each.type);
            if (const Id pointer = second_result_of(each)) {
                const Id type = module_.definition(types_.at(pointer))[1];
                add(code, code.value(spv::OpLoad, type, {pointer}), type);
            }
        }
    }

    void record_before(Code& code, const Instruction& next) {
        const auto add_unless_constant = [&](Id value) {
            if (!module_.defines(value)) add(code, value, types_.at(value));
        };
        switch (next.op) {
            case spv::OpAccessChain:
            case spv::OpInBoundsAccessChain:
                return void(
                    std::for_each(next.operands.begin() + 1, next.operands.end(), add_unless_constant));
            case spv::OpBranchConditional:
            case spv::OpSwitch: add_unless_constant(next[0]); [[fallthrough]];
            case spv::OpBranch:
            case spv::OpFunctionCall:
            case spv::OpReturn:
            case spv::OpReturnValue:
            case spv::OpUnreachable: return flush(code);
            default:
                if (is_discard(next)) flush(code);
        }
    }

    /// A vertex that is shaded several times is recorded once.
    void start(Code& code) {
        using enum Coordinate;
        const Stage stage = log_.unit.stage;
        const Id chosen =
            stage == Stage::vertex ? is_chosen(code, log_, layout_, {instance, vertex})
            : stage == Stage::fragment
                ? is_chosen(code, log_, layout_, {instance, primitive, invocation, emitted, x, y, layer})
                : is_chosen(code, log_, layout_, {instance, primitive, invocation});
        const Id started =
            log_.atomic(code, chosen, spv::OpAtomicExchange, log_.word(sites_.started), log_.word(1));
        const Id first = logic(code, spv::OpIEqual, {started, log_.word(0)});
        code.store({first_}, first);
        code.store({recording_}, first);
        code.store({written_}, log_.word(0));
        for (std::uint32_t corner = 0; corner < sites_.corner_count; ++corner)
            pending_.push_back(log_.vertex_at(code, corner));
        log_.store(code, first, log_.word(sites_.corners), std::exchange(pending_, {}));
        for (const Id constant : sites_.derived_constants) add(code, constant, types_.at(constant));
        add(code, sites_.inputs);
        flush(code);
    }

    void end(Code& code, bool discards) {
        const Id first = code.load({first_});
        log_.store(code, first, log_.word(0), {code.load({written_})});
        if (discards || log_.unit.stage == Stage::geometry) return;
        add(code, sites_.outputs);
        log_.store(code, first, log_.word(sites_.last_outputs), std::exchange(pending_, {}));
    }

    StageLog& log_;
    Spirv& module_;
    LogLayout& layout_;
    std::uint32_t room_;
    StepSites sites_;
    std::unordered_map<Id, Id> types_;
    // Private variables.
    Id recording_;
    Id written_;
    Id first_ = module_.add_variable(module_.intern(spv::OpTypeBool, 0, {}), spv::StorageClassPrivate, "");
    std::vector<Id> pending_;  ///< Words of this block that are still to be written.
};

}  // namespace

bool is_replayed(spv::StorageClass storage) {
    return storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate ||
           storage == spv::StorageClassInput || storage == spv::StorageClassOutput;
}

bool only_moves(const Instruction& instruction) {
    switch (instruction.op) {
        case spv::OpCompositeConstruct:
        case spv::OpCompositeExtract:
        case spv::OpCompositeInsert:
        case spv::OpVectorShuffle:
        case spv::OpCopyObject:
        case spv::OpCopyLogical:
        case spv::OpPhi: return true;
        default: return false;
    }
}

bool is_discard(const Instruction& instruction) {
    return instruction.op == spv::OpKill || instruction.op == spv::OpTerminateInvocation ||
           instruction.op == spv::OpDemoteToHelperInvocationEXT;
}

Id second_result_of(const Instruction& instruction) {
    const bool has_two =
        calls_standard(instruction, GLSLstd450Modf) || calls_standard(instruction, GLSLstd450Frexp);
    return has_two && instruction.operands.size() == 4 ? instruction[3] : 0;
}

std::vector<std::vector<std::uint32_t>> elements_of(const Slot& slot) {
    std::vector<std::uint32_t> lengths = slot.blocks;
    if (slot.vertices > 0) lengths.insert(lengths.begin(), slot.vertices);
    return all_indices(lengths);
}

void record_steps(StageLog& log, LogLayout& layout, std::uint32_t room, bool every_value) {
    // Early tests would keep a hidden fragment from running.
    log.unit.module.remove_mode(spv::ExecutionModeEarlyFragmentTests);
    layout.steps = std::make_shared<StepSites>(StepRecorder(log, layout, room, every_value).run());
}

void record_fragments(StageLog& log, LogLayout& layout) {
    using enum Coordinate;
    Spirv& module = log.unit.module;
    module.remove_mode(spv::ExecutionModeEarlyFragmentTests);
    layout.chosen = log.reserve(coordinate_count);
    const std::optional<Slot> own_depth =
        find_built_in(module, spv::StorageClassOutput, spv::BuiltInFragDepth);
    checks::give_loops_exits(log.unit);
    before_ending(module, [&](Code& code, bool discards) {
        const Id wanted = log.load(code, log.word(layout.chosen + static_cast<std::uint32_t>(instance)));
        const Id of_primitive =
            logic(code, spv::OpLogicalOr,
                  {logic(code, spv::OpIEqual, {wanted, log.word(any_primitive)}),
                   is_chosen(code, log, layout, {instance, primitive, invocation, emitted})});
        const Id chosen =
            logic(code, spv::OpLogicalAnd, {of_primitive, is_chosen(code, log, layout, {x, y, layer})});
        const Id depth =
            own_depth && own_depth->written && !discards
                ? code.load(own_depth->path(code))
                : code.value(
                      spv::OpCompositeExtract, module.float_type(),
                      {load_built_in(code, spv::BuiltInFragCoord, module.vector_type(module.float_type(), 4)),
                       2});
        log.append(code, chosen,
                   {log.coordinate(code, instance), log.coordinate(code, primitive),
                    log.coordinate(code, invocation), log.coordinate(code, emitted),
                    log.words_of(code, depth, module.float_type())[0], log.word(discards ? 1 : 0)});
        if (!discards) log.discard(code, logic(code, spv::OpLogicalNot, {chosen}));
    });
}

}  // namespace gsplay::glsl
