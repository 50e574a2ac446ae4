#include "glsl/reflect/findings.hpp"

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "glsl/reflect/checks.hpp"
#include "glsl/reflect/interface.hpp"
#include "glsl/reflect/stale_outputs.hpp"

namespace gsplay::glsl {
namespace {

/// The largest magnitude in a constant of floats, or 0 for anything else.
float largest_in(const Spirv& module, Id id) {
    if (!module.defines(id)) return 0;
    const Instruction& constant = module.definition(id);
    if (constant.op == spv::OpConstant) return std::abs(std::bit_cast<float>(constant[0]));
    float largest = 0;
    if (constant.op == spv::OpConstantComposite)
        for (const Id part : constant.operands) largest = std::max(largest, largest_in(module, part));
    return largest;
}

/// Finds `fract` of a sine that has been multiplied until its last bits show.
std::vector<Instruction> sine_hashes(const Spirv& module, const Function& function) {
    constexpr float magnifying = 1000;
    std::map<Id, float> sine_times;  // Values and variables that hold a sine, with its factor.
    std::map<Id, float> constants;   // Variables that were last given a constant, and their loads.
    const auto known = [](const std::map<Id, float>& map, Id id) {
        return map.contains(id) ? map.at(id) : 0.0F;
    };
    const auto size_of = [&](Id id) {
        return std::max({1.0F, largest_in(module, id), known(constants, id)});
    };
    std::vector<Instruction> hashes;
    for (const Instruction& each : function.body) {
        if (calls_standard(each, GLSLstd450Sin) || calls_standard(each, GLSLstd450Cos)) {
            sine_times[each.id] = 1;
        } else if (each.op == spv::OpStore) {
            sine_times[each[0]] = known(sine_times, each[1]);
            constants[each[0]] = largest_in(module, each[1]);
        } else if (each.op == spv::OpLoad) {
            sine_times[each.id] = known(sine_times, each[0]);
            constants[each.id] = known(constants, each[0]);
        } else if (each.op == spv::OpFMul || each.op == spv::OpVectorTimesScalar) {
            sine_times[each.id] = std::max(known(sine_times, each[0]) * size_of(each[1]),
                                           known(sine_times, each[1]) * size_of(each[0]));
        } else if (each.op == spv::OpFAdd || each.op == spv::OpFSub || each.op == spv::OpCompositeConstruct) {
            for (const Id part : each.operands)
                sine_times[each.id] = std::max(known(sine_times, each.id), known(sine_times, part));
        } else if (calls_standard(each, GLSLstd450Fract) && known(sine_times, each[2]) >= magnifying) {
            hashes.push_back(each);
        }
    }
    return hashes;
}

const Instruction* first_emit(const Spirv& module) {
    for (const Function& function : module.functions)
        for (const Instruction& each : function.body)
            if (each.op == spv::OpEmitVertex || each.op == spv::OpEmitStreamVertex) return &each;
    return nullptr;
}

class FindingsOfStage {
public:
    FindingsOfStage(const Unit& unit, const Unit* next, std::vector<ProgramInterface::Finding>& findings)
        : unit_(unit), module_(unit.module), next_(next), findings_(findings) {}

    void find() {
        hashes();
        const bool is_geometry = unit_.stage == Stage::geometry;
        if (is_geometry && first_emit(module_) == nullptr) return;
        unwritten_outputs();
        unwritten_position();
        if (!is_geometry) return;
        kept_outputs();
        point_size();
    }

private:
    void warn(std::string id, Location where, std::string cause, std::string remedy) {
        findings_.push_back(
            {unit_.stage,
             {std::move(id), std::move(where), std::move(cause), std::move(remedy), Severity::warning}});
    }

    [[nodiscard]] bool writes(spv::BuiltIn which) const {
        const std::optional<Slot> output = find_built_in(module_, spv::StorageClassOutput, which);
        return output && output->written;
    }

    void hashes() {
        for (const Function& function : module_.functions)
            for (const Instruction& hash : sine_hashes(module_, function))
                warn("sin-hash", unit_.where(hash),
                     "this fract(sin()) hash magnifies the last bits of sin, which differ between drivers "
                     "and APIs",
                     "Use an integer hash.");
    }

    [[nodiscard]] bool next_stage_follows() const {
        return unit_.stage != Stage::tess_control || next_->stage == Stage::tess_evaluation;
    }

    void unfed_input(const Slot& input, const std::vector<Slot>& outputs) {
        warn("output-never-written", next_->where(declaration_of(*next_, input)),
             fmt::format("the {} shader reads '{}', but the {} shader has no such output, so it is undefined "
                         "and some drivers do not link it",
                         name_of(next_->stage), input.name, name_of(unit_.stage)),
             list_of_outputs(outputs));
    }

    void unwritten_outputs() {
        const std::vector<Slot> outputs = declared_slots(unit_, spv::StorageClassOutput);
        std::set<const Slot*> needed;
        for (const Slot& input :
             next_ != nullptr ? declared_slots(*next_, spv::StorageClassInput) : std::vector<Slot>()) {
            if (!input.read) continue;
            const Slot* output = output_feeding(input, outputs);
            needed.insert(output);
            if (output == nullptr && next_stage_follows()) unfed_input(input, outputs);
        }
        for (const Slot& output : outputs) {
            if (output.written || (unit_.stage != Stage::fragment && !needed.contains(&output))) continue;
            warn("output-never-written", unit_.where(declaration_of(unit_, output)),
                 fmt::format("output '{}' is never written, so {} is undefined", output.name,
                             next_ != nullptr ? fmt::format("what the {} shader reads", name_of(next_->stage))
                                              : "its colour"),
                 "Write it, or take it out.");
        }
    }

    void unwritten_position() {
        if (next_ == nullptr || writes(spv::BuiltInPosition)) return;
        const std::optional<Slot> input =
            find_built_in(next_->module, spv::StorageClassInput, spv::BuiltInPosition);
        if (next_->stage != Stage::fragment && !(input && input->read)) return;
        const Instruction* const emit = first_emit(module_);
        warn("output-never-written",
             unit_.where(emit != nullptr ? *emit : module_.function(module_.entry.function).body.back()),
             fmt::format("the {} shader never writes gl_Position, so it is undefined", name_of(unit_.stage)),
             emit != nullptr ? "Write it before each EmitVertex." : "Write it.");
    }

    void kept_outputs() {
        for (const StaleOutput& stale : stale_outputs(module_, Certainty::likely))
            warn("kept-outputs", unit_.where(stale.emit),
                 fmt::format(
                     "'{}' is not written again before this EmitVertex, and the one before left it undefined",
                     stale.output.name),
                 "OpenGL drivers keep its value, but Vulkan ones need not. Write it before each EmitVertex.");
    }

    void point_size() {
        if (!module_.mode(spv::ExecutionModeOutputPoints) || writes(spv::BuiltInPointSize) ||
            next_ == nullptr)
            return;
        warn("point-size", unit_.where(unit_.text->outline.output_layout),
             "the shader emits points and does not write gl_PointSize, which leaves their size undefined in "
             "Vulkan",
             "Write gl_PointSize before each EmitVertex.");
    }

    const Unit& unit_;
    const Spirv& module_;
    const Unit* next_;
    std::vector<ProgramInterface::Finding>& findings_;
};

}  // namespace

std::vector<ProgramInterface::Finding> findings_in(const Units& units) {
    std::vector<ProgramInterface::Finding> findings;
    const std::size_t joined = units.size() - (units.back().stage == Stage::compute ? 1 : 0);
    for (std::size_t i = 0; i < joined; ++i)
        FindingsOfStage(units[i], i + 1 < joined ? &units[i + 1] : nullptr, findings).find();
    return findings;
}

ProgramInterface::Finding changed_parameter(const Unit& unit, const Instruction& store) {
    return {unit.stage,
            {"changed-parameter", unit.where(store),
             "this changes a parameter whose struct holds a sampler, and Mesa's drivers lose such a change",
             "Copy the member to a variable, and change that.", Severity::warning}};
}

}  // namespace gsplay::glsl
