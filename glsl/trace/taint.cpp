#include "glsl/trace/taint.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "glsl/trace/unwritten.hpp"

namespace gsplay::glsl::checks {

const Feed* StageFacts::feed_at(const Spirv& module, const Path& path) const {
    const auto found =
        std::ranges::find_if(feeds, [&](const Feed& feed) { return feed.input.holds(module, path); });
    return found == feeds.end() ? nullptr : &*found;
}

std::string_view risky_operation(const Instruction& instruction) {
    if (instruction.op == spv::OpFDiv) return "/";
    if (instruction.op == spv::OpFMod || instruction.op == spv::OpFRem) return "mod";
    if (image_mask_operand(instruction.op) != 0) return "texture";
    if (instruction.op != spv::OpExtInst) return {};
    switch (instruction[1]) {
        case GLSLstd450Tan: return "tan";
        case GLSLstd450Asin: return "asin";
        case GLSLstd450Acos: return "acos";
        case GLSLstd450Atan2: return "atan";
        case GLSLstd450Sinh: return "sinh";
        case GLSLstd450Cosh: return "cosh";
        case GLSLstd450Tanh: return "tanh";
        case GLSLstd450Acosh: return "acosh";
        case GLSLstd450Atanh: return "atanh";
        case GLSLstd450Pow: return "pow";
        case GLSLstd450Exp: return "exp";
        case GLSLstd450Exp2: return "exp2";
        case GLSLstd450Log: return "log";
        case GLSLstd450Log2: return "log2";
        case GLSLstd450Sqrt: return "sqrt";
        case GLSLstd450InverseSqrt: return "inversesqrt";
        case GLSLstd450MatrixInverse: return "inverse";
        case GLSLstd450Normalize: return "normalize";
        case GLSLstd450SmoothStep: return "smoothstep";
        default: return {};
    }
}

Id operand_that_loses_nan(const Instruction& instruction) {
    if (instruction.op == spv::OpConvertFToS || instruction.op == spv::OpConvertFToU) return instruction[0];
    return image_mask_operand(instruction.op) != 0 && instruction.op != spv::OpImageFetch ? instruction[1]
                                                                                          : 0;
}

bool divides_integers(const Spirv& module, const Instruction& instruction) {
    const spv::Op op = instruction.op;
    return (op == spv::OpSDiv || op == spv::OpUDiv || op == spv::OpSMod || op == spv::OpSRem ||
            op == spv::OpUMod) &&
           module.constant(instruction[1]).value_or(0) == 0;
}

Taint::Taint(const Spirv& module, const StageFacts& facts) : module_(module), facts_(facts) {
    for (const Function& function : module.functions) find_copies(function);
    for (const Id variable : perhaps_unwritten(module, facts.pointers, facts.outputs))
        add(variable, undefined | unwritten);
    do {
        changed_ = false;
        for (const Function& function : module.functions)
            for (const Instruction& each : function.body) follow(function, each);
    } while (changed_);
}

unsigned Taint::of(Id id) const {
    const auto found = kinds_.find(id);
    return found == kinds_.end() ? 0 : found->second;
}

void Taint::add(Id id, unsigned kinds) {
    if ((kinds & ~of(id)) == 0) return;
    const auto known = facts_.types.find(id);
    Id type = known != facts_.types.end() ? known->second : module_.function(id).head.type;
    if (const auto path = facts_.pointers.find(id); path != facts_.pointers.end()) {
        // An access chain's shadow is one word. A control shader's invocations share their outputs.
        const std::uint32_t storage = module_.definition(type)[0];
        const bool own = storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate ||
                         (storage == spv::StorageClassOutput &&
                          module_.entry.model != spv::ExecutionModelTessellationControl);
        if (path->second.variable != id) {
            kinds_[id] |= kinds;
            changed_ = true;
        }
        if (path->second.variable != id || !own) return;
        type = facts_.pointee(module_, id);
    }
    if (!can_have_shadow(module_, type)) return;
    if (!is_aggregate(module_, type) && !is_made_of_floats(module_, type)) kinds &= ~non_finite;
    if ((kinds & ~of(id)) == 0) return;
    kinds_[id] |= kinds;
    changed_ = true;
}

/// glslang passes each argument in a temporary of its own, named "param".
void Taint::find_copies(const Function& function) {
    std::set<Id> temporaries;
    for (const Instruction& each : function.body)
        for (std::size_t i = 1; each.op == spv::OpFunctionCall && i < each.operands.size(); ++i)
            if (module_.name(each[i]) == "param") temporaries.insert(each[i]);
    std::map<Id, Id> copied_in;
    for (const Instruction& each : function.body) {
        if (each.op == spv::OpVectorShuffle && each[0] != each[1]) copies_.insert(each[0]);
        if (each.op == spv::OpStore && temporaries.contains(each[0])) copied_in[each[0]] = each[1];
        if (each.op != spv::OpLoad || !temporaries.contains(each[0])) continue;
        copies_.insert(each.id);
        if (const auto in = copied_in.find(each[0]); in != copied_in.end())
            copies_.insert(in->second);
        else
            only_out_.insert(each[0]);
    }
}

/// A struct or an array may be copied while parts of it are unwritten: only reading such a part is a fault.
void Taint::follow_load(const Instruction& load) {
    const auto path = facts_.pointers.find(load[0]);
    if (path == facts_.pointers.end()) return;
    unsigned kinds = of(path->second.variable) | of(load[0]);
    if (!is_aggregate(module_, load.type) && !copies_.contains(load.id)) kinds &= ~unwritten;
    if (const Feed* const feed = facts_.feed_at(module_, path->second))
        kinds |= (!feed->sink || feed->poisoned ? undefined : 0) | (facts_.locate ? non_finite : 0);
    add(load.id, kinds);
}

void Taint::follow(const Function& function, const Instruction& each) {
    const auto variable_at = [&](Id pointer) {
        const auto path = facts_.pointers.find(pointer);
        return path == facts_.pointers.end() ? pointer : path->second.variable;
    };
    const auto as_stored = [&](Id value) {
        return of(value) |
               (facts_.locate && is_made_of_floats(module_, facts_.types.at(value)) ? non_finite : 0);
    };
    switch (each.op) {
        case spv::OpLoad: return follow_load(each);
        case spv::OpStore: return add(variable_at(each[0]), as_stored(each[1]));
        case spv::OpReturnValue: return add(function.head.id, as_stored(each[0]));
        case spv::OpUndef: return add(each.id, undefined);
        case spv::OpFunctionCall:
            for (std::size_t i = 1; i < each.operands.size(); ++i) {
                const Id parameter = module_.function(each[0]).body.at(i - 1).id;
                add(parameter, of(variable_at(each[i])));
                if (facts_.pointers.contains(each[i])) add(variable_at(each[i]), of(parameter));
            }
            return add(each.id, of(each[0]));
        default: break;
    }
    if (each.type == 0 || each.op == spv::OpVariable) return;
    unsigned kinds = 0;
    if (const auto chain = facts_.pointers.find(each.id); chain != facts_.pointers.end()) {
        for (const Id index : chain->second.indices)
            if (has(index, undefined) ||
                (facts_.locate && (!module_.constant(index) || facts_.patch_vertices)))
                add(each.id, undefined);
        return;
    }
    for (std::size_t i = 0; i < each.operands.size(); ++i)
        if (!is_literal_operand(each, i) && !facts_.pointers.contains(each[i])) kinds |= of(each[i]);
    if (each.op == spv::OpCompositeExtract && !is_aggregate(module_, each.type)) kinds &= ~unwritten;
    if (facts_.locate && !risky_operation(each).empty()) kinds |= non_finite;
    if (facts_.locate && (divides_integers(module_, each) || each.op == spv::OpVectorExtractDynamic))
        kinds |= undefined;
    if (has(operand_that_loses_nan(each), non_finite)) kinds |= undefined;
    add(each.id, kinds);
    for (const PointerUse& use : pointer_uses(each, facts_.pointers))
        if (use.writes) add(use.path->variable, of(each.id));
}

}  // namespace gsplay::glsl::checks
