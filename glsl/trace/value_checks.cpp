#include "glsl/trace/value_checks.hpp"

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <utility>

#include "glsl/trace/loop_variables.hpp"
#include "glsl/trace/poison.hpp"
#include "glsl/trace/uniformity.hpp"

namespace gsplay::glsl::checks {
namespace {

std::string plain_name(const Spirv& module, Id id) {
    const std::string name = module.name(id);
    return name == "param" || name == "arg" || name == "indexable" ? "" : name.substr(0, name.find('('));
}

/// ".hue", ".x" or "[2]".
std::string part_name(const Spirv& module, Id type, std::uint32_t index) {
    const spv::Op op = module.definition(type).op;
    if (op == spv::OpTypeStruct) return "." + module.name(type, static_cast<int>(index));
    if (op == spv::OpTypeVector && index < 4) return {'.', "xyzw"[index]};
    return fmt::format("[{}]", index);
}

bool is_opaque(const Spirv& module, Id type) {
    const spv::Op op = module.definition(type).op;
    return op == spv::OpTypeSampledImage || op == spv::OpTypeImage || op == spv::OpTypeSampler;
}

bool opens_function(const Instruction& each) {
    return each.op == spv::OpFunctionParameter || each.op == spv::OpLabel || each.op == spv::OpVariable;
}

/// The passes remove an input that nothing reads, so no access chain to it may be left.
void remove_unread_chains(Spirv& module) {
    const Pointers pointers = trace_pointers(module);
    for (Function& function : module.functions) {
        std::set<Id> used;
        for (auto each = function.body.rbegin(); each != function.body.rend(); ++each) {
            for (const PointerUse& use : pointer_uses(*each, pointers)) used.insert((*each)[use.operand]);
            if (each->op != spv::OpAccessChain && each->op != spv::OpInBoundsAccessChain) continue;
            if (used.contains(each->id) || module.definition(each->type)[0] != spv::StorageClassInput)
                used.insert((*each)[0]);
            else
                each->op = spv::OpNop;
        }
        std::erase_if(function.body, [](const Instruction& each) { return each.op == spv::OpNop; });
    }
}

}  // namespace

ValueChecks::ValueChecks(Unit& unit, const StageFacts& facts, const Taint& taint, FaultLog& log)
    : module_(unit.module),
      facts_(facts),
      taint_(taint),
      log_(log),
      shadows_(facts, taint),
      of_laps_(variables_of_laps(unit, facts, taint)) {
    const Spirv& module = module_;
    for (const Function& function : module.functions)
        for (const Instruction& each : function.body)
            if (each.op == spv::OpFunctionParameter) parameters_[function.head.id].push_back(each.id);
    const auto is_array_of_bindings = [&](const auto& variable) {
        const std::uint32_t storage = variable.second[0];
        const Id type = module.type_in(variable.first);
        return storage == spv::StorageClassUniform
                   ? module.definition(type).op == spv::OpTypeArray
                   : storage == spv::StorageClassUniformConstant && is_aggregate(module, type) &&
                         describe(module, type).contains(Type::Kind::opaque);
    };
    if (std::ranges::any_of(module.variables, is_array_of_bindings) &&
        !module.has(spv::CapabilityShaderNonUniform))
        varying_ = perhaps_varying(module, facts.pointers);
}

void ValueChecks::add() {
    for (Function& function : module_.functions) edit(function);
    if (std::ranges::any_of(facts_.feeds, [](const Feed& feed) { return !feed.sink; }))
        remove_unread_chains(module_);
}

void ValueChecks::edit(Function& function) {
    std::vector<Instruction> body = std::exchange(function.body, {});
    ShadowCode code{{module_, function.body}};
    const auto first = std::ranges::find_if_not(body, opens_function);
    std::vector<std::size_t> phis;
    for (auto each = body.begin(); each != body.end(); ++each) {
        if (each == first) enter(code, body);
        before(code, function, *each, each + 1 == body.end() ? nullptr : &each[1]);
        function.body.push_back(never_folded(code, *each));
        if (each->op == spv::OpPhi && taint_.any(each->id)) {
            phis.push_back(function.body.size());
            shadows_.set(each->id, code.value(spv::OpPhi, code.shadow_type(each->type), each->operands));
        } else if (each >= first) {
            after(code, *each);
        }
    }
    // A phi may name a value that comes after it.
    for (const std::size_t at : phis) {
        Operands& operands = function.body[at].operands;
        for (std::size_t i = 0; i < operands.size(); i += 2)
            operands[i] = code.or_sound(shadows_.of(operands[i]), function.body[at - 1].type);
    }
}

void ValueChecks::enter(ShadowCode& code, const std::vector<Instruction>& body) {
    for (auto each = body.begin(); opens_function(*each); ++each) {
        if (!taint_.any(each->id)) continue;
        if (each->op == spv::OpVariable && taint_.has(each->id, Taint::unwritten) &&
            each->operands.size() == 1)
            store_shadow(code, each->id,
                         code.constant_shadow(facts_.pointee(module_, each->id), never_written));
        if (!facts_.pointers.contains(each->id)) {
            shadows_.set(each->id, code.load({holder(code, each->id, each->type)}));
            names_[each->id] = plain_name(module_, each->id);
        }
    }
}

void ValueChecks::before(ShadowCode& code, const Function& function, Instruction& each,
                         const Instruction* next) {
    // Nothing may stand between a merge instruction and its branch.
    const bool merges = each.op == spv::OpSelectionMerge || each.op == spv::OpLoopMerge;
    const Instruction& branch = merges ? *next : each;
    const bool follows_merge = !code.out.empty() && (code.out.back().op == spv::OpSelectionMerge ||
                                                     code.out.back().op == spv::OpLoopMerge);
    if ((branch.op == spv::OpBranchConditional || branch.op == spv::OpSwitch) && !follows_merge)
        log_.reach(code, shadows_.of(branch[0]), branch_sink);
    if (each.op == spv::OpLoopMerge)
        for (auto [own, end] = of_laps_.equal_range(each[0]); own != end; ++own)
            store_shadow(code, own->second,
                         code.constant_shadow(facts_.pointee(module_, own->second), never_written));
    if (each.op == spv::OpStore) check_store(code, each);
    if (each.op == spv::OpFunctionCall) pass_arguments(code, each);
    if (each.op == spv::OpUndef && next->op == spv::OpReturnValue && taint_.any(each.id)) {
        const std::uint32_t place =
            log_.add_site({FaultKind::no_return, plain_name(module_, function.head.id)}, each);
        shadows_.set(each.id, code.constant_shadow(each.type, place | undefined_bit));
    }
    if (each.op == spv::OpReturnValue && taint_.any(function.head.id)) {
        const Id shadow = settled_as_stored(code, each, each[0], std::nullopt);
        code.store({holder(code, function.head.id, function.head.type)},
                   code.or_sound(shadow, function.head.type));
    }
}

/// A driver that can tell that `a - a` is 0 also takes 0 / 0 and `normalize(0)` for 0, and so hides the NaN.
Instruction ValueChecks::never_folded(ShadowCode& code, Instruction each) {
    if (each.op != spv::OpFDiv && !calls_standard(each, GLSLstd450Normalize)) return each;
    const std::size_t operand = each.op == spv::OpFDiv ? 0 : 2;
    const std::uint32_t size = std::max(module_.length_of(each.type), 1U);
    const Id words = code.spread(log_.unknown_zero(code), code.words_type(), size);
    const Id zero = code.value(spv::OpConvertUToF, each.type, {words});
    each.operands[operand] = code.value(spv::OpFAdd, each.type, {each[operand], zero});
    return each;
}

void ValueChecks::after(ShadowCode& code, const Instruction& each) {
    switch (each.op) {
        case spv::OpAccessChain:
        case spv::OpInBoundsAccessChain: return check_chain(code, each);
        case spv::OpLoad: return check_load(code, each);
        case spv::OpFunctionCall: return take_results(code, each);
        case spv::OpStore:
        case spv::OpUndef: return;
        default: check_result(code, each);
    }
}

Id ValueChecks::holder(ShadowCode& code, Id of, Id type) {
    if (!taint_.any(of)) return 0;
    Id& variable = holders_[of];
    if (variable != 0) return variable;
    const auto global = module_.variables.find(of);
    const bool starts_unwritten = global != module_.variables.end() && global->second.operands.size() == 1 &&
                                  taint_.has(of, Taint::unwritten);
    const Id start = starts_unwritten ? code.constant_shadow(type, never_written) : code.or_sound(0, type);
    return variable = module_.add_variable(code.shadow_type(type), spv::StorageClassPrivate, "shadow", start);
}

Path ValueChecks::path_of(Id pointer) const {
    const auto found = safe_paths_.find(pointer);
    return found == safe_paths_.end() ? Path{pointer} : found->second;
}

Id ValueChecks::load_shadow(ShadowCode& code, const Path& path) {
    const Id variable = holder(code, path.variable, facts_.pointee(module_, path.variable));
    return variable != 0 ? code.load({variable, path.indices}) : 0;
}

void ValueChecks::store_shadow(ShadowCode& code, Id pointer, Id shadow) {
    const Path path = path_of(pointer);
    if (const Id variable = holder(code, path.variable, facts_.pointee(module_, path.variable)))
        code.store({variable, path.indices}, code.or_sound(shadow, facts_.pointee(module_, pointer)));
}

void ValueChecks::name_path(ShadowCode& code, const Path& path, FaultSite& site, std::vector<Id>& evidence) {
    if (!facts_.locate) return;
    site.name = plain_name(module_, path.variable);
    Id type = facts_.pointee(module_, path.variable);
    for (const Id index : path.indices) {
        const std::optional<std::uint32_t> known = module_.constant(index);
        site.name += known ? part_name(module_, type, *known) : "[{}]";
        if (!known) log_.add_evidence(code, index, facts_.types.at(index), site, evidence);
        type = module_.part_of(type, known.value_or(0));
    }
    if (site.name.starts_with('.')) site.name.erase(0, 1);
}

/// Returns the word for what the index leads to, and puts the index within range.
Id ValueChecks::check_index(ShadowCode& code, const Instruction& at, const Path& whole, Id& index,
                            std::uint32_t length) {
    const std::optional<std::uint32_t> known = module_.constant(index);
    const Id type = facts_.types.at(index);
    if ((known && *known < length) || !evidence_type(module_, type)) return shadows_.of(index);
    const Id number =
        type == code.words_type() ? index : code.value(spv::OpBitcast, code.words_type(), {index});
    const Id outside = code.test(spv::OpUGreaterThanEqual, number, code.word(length));
    const Id doubt = shadows_.of(std::exchange(index, code.choose(outside, 0, number)));
    if (!facts_.locate) {
        log_.suspect(code, outside);
        return doubt;
    }
    FaultSite site{.kind = FaultKind::index, .size = length};
    std::vector<Id> evidence{number};
    if (whole.variable != 0) name_path(code, whole, site, evidence);
    const std::uint32_t place = log_.add_site(std::move(site), at);
    log_.note(code, code.word(place), outside, evidence);
    const Id word = code.choose(outside, code.word(place | undefined_bit), 0);
    return doubt == 0 ? word : code.choose(code.is_undefined(doubt, 1), doubt, word);
}

/// The chain has just been added. A driver may crash on a binding past its array, so that index is mended.
void ValueChecks::check_chain(ShadowCode& code, const Instruction& chain) {
    if (!facts_.pointers.contains(chain[0])) return;
    Instruction mended = chain;
    code.out.pop_back();
    Path written = facts_.pointers.at(chain[0]);
    Path safe = path_of(chain[0]);
    Id word = shadows_.of(chain[0]);
    const std::uint32_t storage = module_.definition(chain.type)[0];
    const Feed* const feed = facts_.feed_at(module_, facts_.pointers.at(chain.id));
    Id type = facts_.pointee(module_, chain[0]);
    for (std::size_t i = 1; i < chain.operands.size(); ++i) {
        Id index = chain[i];
        const Instruction whole = module_.definition(type);
        const bool outermost = written.indices.empty();
        const bool picks_binding =
            whole.op == spv::OpTypeArray && (is_opaque(module_, facts_.pointee(module_, chain.id)) ||
                                             (storage == spv::StorageClassUniform && outermost));
        if (picks_binding && varying_.contains(index)) {
            FaultSite site{FaultKind::varying_index};
            std::vector<Id> unused;
            name_path(code, written, site, unused);
            site.values.clear();
            const std::uint32_t place = log_.add_site(std::move(site), chain);
            log_.watch_index(code, place, code.value(spv::OpBitcast, code.words_type(), {index}));
        }
        const bool has_length = whole.op == spv::OpTypeVector || whole.op == spv::OpTypeMatrix ||
                                (whole.op == spv::OpTypeArray && module_.constant(whole[1]));
        const bool is_patch =
            outermost && feed != nullptr && feed->input.vertices > 0 && facts_.patch_vertices > 0;
        if (has_length)
            word = code.worse(word, check_index(code, chain, written, index,
                                                is_patch ? facts_.patch_vertices : module_.length_of(type)));
        if (picks_binding && index != chain[i])
            mended.operands[i] = code.value(spv::OpBitcast, facts_.types.at(chain[i]), {index});
        written.indices.push_back(chain[i]);
        safe.indices.push_back(index);
        type = module_.part_of(type, module_.constant(chain[i]).value_or(0));
    }
    code.out.push_back(std::move(mended));
    safe_paths_[chain.id] = std::move(safe);
    shadows_.set(chain.id, word);
}

Id ValueChecks::name_unwritten(ShadowCode& code, const Instruction& read, Id shadow, FaultSite site,
                               std::vector<Id> evidence) {
    const bool is_vector = module_.definition(read.type).op == spv::OpTypeVector;
    site.size = is_vector ? module_.length_of(read.type) : 1;
    const std::uint32_t place = log_.add_site(std::move(site), read);
    return code.assembled(code.shadow_type(read.type), read.type, [&](const Piece& piece) {
        const Id words = code.shadow_of_piece(shadow, piece);
        const Id missing = code.test(spv::OpIEqual, words, code.word(never_written, piece.size), piece.size);
        if (facts_.locate) {
            evidence[0] = code.bits_of(missing, piece.size);
            log_.note(code, code.word(place), code.any(missing, piece.size), evidence);
        }
        return code.choose(missing, code.word(place | undefined_bit, piece.size), words, piece.size);
    });
}

/// The load has just been added. What is undefined reads as zero, so that poison decides no loop.
Id ValueChecks::check_input(ShadowCode& code, const Instruction& load, const Feed& feed) {
    const Id arrived = feed.sink ? code.out.back().id = module_.new_id() : 0;
    if (!feed.sink) code.out.pop_back();
    FaultSite site{.kind = FaultKind::unwritten_input, .fed_by = feed.sink};
    std::vector<Id> evidence{0};
    name_path(code, facts_.pointers.at(load[0]), site, evidence);

    Id shadow = code.constant_shadow(load.type, never_written);
    Id cleaned = module_.zero(load.type);
    if (feed.sink) {
        std::vector<Id> marks;
        cleaned = code.assembled(load.type, load.type, [&](const Piece& piece) {
            const Id value = code.piece_of(arrived, piece);
            const Id found = poison_for(code, piece) != 0 ? is_poison(code, value, piece) : 0;
            marks.push_back(
                found != 0 ? code.choose(found, code.word(never_written, piece.size), 0, piece.size) : 0);
            return found != 0
                       ? code.value(spv::OpSelect, piece.type, {found, module_.zero(piece.type), value})
                       : value;
        });
        shadow = code.assembled(code.shadow_type(load.type), load.type,
                                [mark = marks.begin()](const Piece&) mutable { return *mark++; });
    }
    code.out.push_back({spv::OpCopyObject, load.type, load.id, {cleaned}, load.file, load.line});
    return name_unwritten(code, load, shadow, std::move(site), std::move(evidence));
}

void ValueChecks::check_load(ShadowCode& code, const Instruction& load) {
    if (!taint_.any(load.id)) return;
    const Path& written = facts_.pointers.at(load[0]);
    const Feed* const feed = facts_.feed_at(module_, written);
    Id shadow = feed != nullptr && (!feed->sink || feed->poisoned) ? check_input(code, load, *feed)
                                                                   : load_shadow(code, path_of(load[0]));
    if (taint_.any(written.variable)) settled_.insert(load.id);
    FaultSite site;
    std::vector<Id> evidence{0};
    if (taint_.has(written.variable, Taint::unwritten)) {
        name_path(code, written, site, evidence);
        if (taint_.has(load.id, Taint::unwritten))
            names_[load.id] = site.name;
        else
            shadow = name_unwritten(code, load, shadow, std::move(site), std::move(evidence));
    } else if (feed != nullptr && facts_.locate && is_made_of_floats(module_, load.type)) {
        site = {.kind = FaultKind::input, .fed_by = feed->sink};
        name_path(code, written, site, evidence);
        shadow = settled(code, load.id, shadow, log_.add_site(std::move(site), load), std::move(evidence));
    }
    if (const Id word = shadows_.of(load[0])) {
        const Id astray = code.is_undefined(word, 1);
        shadow = code.assembled(code.shadow_type(load.type), load.type, [&](const Piece& piece) {
            const Id conditions = code.spread(astray, code.bools_type(), piece.size);
            const Id words = code.spread(word, code.words_type(), piece.size);
            return code.choose(conditions, words, code.shadow_of_piece(shadow, piece), piece.size);
        });
    }
    shadows_.set(load.id, shadow);
}

/// A component keeps its word while it is undefined or not finite. One that is not finite and has no word
/// gets `place`, unless that is 0.
Id ValueChecks::settled(ShadowCode& code, Id value, Id shadow, std::uint32_t place,
                        std::vector<Id> evidence) {
    if (place == 0 && shadow == 0) return 0;
    if (place != 0) settled_.insert(value);
    const Id type = facts_.types.at(value);
    return code.assembled(code.shadow_type(type), type, [&](const Piece& piece) {
        const std::uint32_t size = piece.size;
        const Id floats = code.piece_of(value, piece);
        const Id words = code.shadow_of_piece(shadow, piece);
        const Id bad = code.is_non_finite(floats, size);
        Id kept = words;
        if (words != 0 && taint_.has(value, Taint::undefined))
            kept = code.choose(code.either(bad, code.is_undefined(words, size), size), words, 0, size);
        else if (words != 0)
            kept = code.choose(bad, words, 0, size);
        if (place == 0) return kept;
        const Id fresh =
            words == 0 ? bad
                       : code.both(bad, code.test(spv::OpIEqual, words, code.word(0, size), size), size);
        evidence[0] =
            code.bits_of(code.any(code.value(spv::OpIsNan, code.bools_type(size), {floats}), size), 1);
        log_.note(code, code.word(place), code.any(fresh, size), evidence);
        return code.choose(fresh, code.word(place, size), kept, size);
    });
}

/// What overflows, or comes so from a uniform or an attribute, has its site where it is first stored.
Id ValueChecks::settled_as_stored(ShadowCode& code, const Instruction& at, Id value,
                                  std::optional<Path> path) {
    const Id type = facts_.types.at(value);
    const bool to_output =
        path && module_.definition(facts_.types.at(path->variable))[0] == spv::StorageClassOutput;
    if (!facts_.locate || !is_made_of_floats(module_, type) || (settled_.contains(value) && !to_output))
        return shadows_.of(value);
    FaultSite site{FaultKind::stored};
    std::vector<Id> evidence{0};
    if (path) name_path(code, *path, site, evidence);
    log_.add_evidence(code, value, type, site, evidence);
    const bool was_settled = settled_.contains(value);
    const Id shadow =
        settled(code, value, shadows_.of(value), log_.add_site(std::move(site), at), std::move(evidence));
    if (!was_settled) settled_.erase(value);
    return shadow;
}

void ValueChecks::check_store(ShadowCode& code, Instruction& store) {
    const auto written = facts_.pointers.find(store[0]);
    if (written == facts_.pointers.end()) return;
    const Path& path = written->second;
    log_.reach(code, shadows_.of(store[0]), write_sink);
    if (taint_.any(path.variable))
        return store_shadow(code, store[0], settled_as_stored(code, store, store[1], path));

    // A control shader's invocations share their outputs, so each write is put out at once.
    const auto output =
        std::ranges::find_if(facts_.outputs, [&](const Slot& slot) { return slot.holds(module_, path); });
    if (module_.entry.model != spv::ExecutionModelTessellationControl || output == facts_.outputs.end())
        return;
    const Id type = facts_.types.at(store[1]);
    const Id shadow = settled_as_stored(code, store, store[1], path);
    const auto sink = static_cast<std::uint32_t>(output - facts_.outputs.begin()) % output_sinks;
    const bool is_inner_level = output->built_in == spv::BuiltInTessLevelInner;
    const bool is_level = is_inner_level || output->built_in == spv::BuiltInTessLevelOuter;
    log_.reach(code, code.worst(shadow, type), sink, !is_level);
    if (is_level && !facts_.locate && !is_aggregate(module_, type))
        log_.suspect(code, code.is_non_finite(store[1], 1));
    if (is_level || shadow == 0) return;
    store.operands[1] = code.assembled(type, type, [&](const Piece& piece) {
        const Id value = code.piece_of(store[1], piece);
        return poisoned(code, value, code.shadow_of_piece(shadow, piece), piece);
    });
}

void ValueChecks::pass_arguments(ShadowCode& code, const Instruction& call) {
    for (std::size_t i = 1; i < call.operands.size(); ++i) {
        const Id parameter = parameters_.at(call[0]).at(i - 1);
        const bool by_pointer = facts_.pointers.contains(call[i]);
        if (by_pointer) log_.reach(code, shadows_.of(call[i]), write_sink);
        if (!taint_.any(parameter)) continue;
        const Id type = by_pointer ? facts_.pointee(module_, call[i]) : facts_.types.at(call[i]);
        const Id shadow = !by_pointer ? shadows_.of(call[i])
                          : taint_.is_only_out(call[i]) && taint_.has(parameter, Taint::unwritten)
                              ? code.constant_shadow(type, never_written)
                              : load_shadow(code, path_of(call[i]));
        code.store({holder(code, parameter, type)}, code.or_sound(shadow, type));
    }
}

void ValueChecks::take_results(ShadowCode& code, const Instruction& call) {
    for (std::size_t i = 1; i < call.operands.size(); ++i) {
        const Id parameter = parameters_.at(call[0]).at(i - 1);
        if (facts_.pointers.contains(call[i]) && taint_.any(parameter))
            store_shadow(code, call[i], load_shadow(code, {parameter}));
    }
    if (!taint_.any(call[0])) return;
    shadows_.set(call.id, code.load({holder(code, call[0], call.type)}));
    settled_.insert(call.id);
    names_[call.id] = plain_name(module_, call[0]) + "()";
}

Id ValueChecks::check_division(ShadowCode& code, const Instruction& division) {
    const std::uint32_t size = std::max(module_.length_of(division.type), 1U);
    const Id by_zero =
        code.test(spv::OpIEqual, division[1], module_.zero(facts_.types.at(division[1])), size);
    if (!facts_.locate) {
        log_.suspect(code, code.any(by_zero, size));
        return 0;
    }
    FaultSite site{FaultKind::division, division.op == spv::OpSDiv || division.op == spv::OpUDiv ? "/" : "%"};
    std::vector<Id> evidence{code.word(0)};
    for (const Id operand : division.operands)
        log_.add_evidence(code, operand, facts_.types.at(operand), site, evidence);
    const std::uint32_t place = log_.add_site(std::move(site), division);
    log_.note(code, code.word(place), code.any(by_zero, size), evidence);
    return code.choose(by_zero, code.word(place | undefined_bit, size), 0, size);
}

/// The result is undefined where the operand is a NaN, and keeps that NaN's site.
Id ValueChecks::check_lost_nan(ShadowCode& code, const Instruction& each, Id operand) {
    const Id type = facts_.types.at(operand);
    const Piece piece = pieces_of(module_, type).at(0);
    if (!facts_.locate) log_.suspect_unless_finite(code, operand, piece, ~0U);
    const Id words = shadows_.of(operand);
    if (words == 0 || !taint_.has(operand, Taint::non_finite)) return 0;
    const std::uint32_t size = piece.size;
    const Id is_lost = code.both(code.value(spv::OpIsNan, code.bools_type(size), {operand}),
                                 code.test(spv::OpINotEqual, words, code.word(0, size), size), size);
    const Id marked =
        code.value(spv::OpBitwiseOr, code.words_type(size), {words, code.word(undefined_bit, size)});
    const Id lost = code.choose(is_lost, marked, 0, size);
    return image_mask_operand(each.op) == 0 ? lost : code.filled(each.type, code.worst(lost, type));
}

void ValueChecks::check_result(ShadowCode& code, const Instruction& each) {
    Id shadow = 0;
    if (each.op == spv::OpVectorExtractDynamic) {
        Id index = each[1];
        shadow = check_index(code, each, {}, index, module_.length_of(facts_.types.at(each[0])));
        if (const Id words = shadows_.of(each[0]))
            shadow = code.worse(shadow, code.value(each.op, code.words_type(), {words, index}));
    } else if (taint_.any(each.id)) {
        shadow = shadows_.inherited(code, each);
    }
    if (const Id operand = operand_that_loses_nan(each))
        shadow = code.worse(shadow, check_lost_nan(code, each, operand),
                            std::max(module_.length_of(each.type), 1U));

    if (divides_integers(module_, each)) {
        const std::uint32_t size = std::max(module_.length_of(each.type), 1U);
        const Id word = check_division(code, each);
        shadow = shadow == 0 ? word : code.choose(code.is_undefined(shadow, size), shadow, word, size);
    } else if (each.op == spv::OpCompositeExtract && taint_.has(each[0], Taint::unwritten)) {
        std::string name = names_[each[0]];
        Id type = facts_.types.at(each[0]);
        for (std::size_t i = 1; i < each.operands.size(); type = module_.part_of(type, each[i++]))
            name += part_name(module_, type, each[i]);
        if (taint_.has(each.id, Taint::unwritten))
            names_[each.id] = name;
        else if (shadow != 0)
            shadow = name_unwritten(code, each, shadow, {FaultKind::unwritten, name}, {0});
    } else if (taint_.has(each.id, Taint::non_finite) && is_made_of_floats(module_, each.type) &&
               may_wash(each)) {
        FaultSite site{FaultKind::operation, std::string(risky_operation(each))};
        std::vector<Id> evidence{0};
        const bool shows_operands = !site.name.empty() && image_mask_operand(each.op) == 0;
        for (std::size_t i = each.op == spv::OpExtInst ? 2 : 0; shows_operands && i < each.operands.size();
             ++i)
            log_.add_evidence(code, each[i], facts_.types.at(each[i]), site, evidence);
        const std::uint32_t place = site.name.empty() ? 0 : log_.add_site(site, each);
        shadow = settled(code, each.id, shadow, place, std::move(evidence));
    }
    if (shadow != 0) shadows_.set(each.id, shadow);
    for (const PointerUse& use : pointer_uses(each, facts_.pointers))
        if (use.writes) store_shadow(code, each[use.operand], each.op == spv::OpExtInst ? shadow : 0);
}

}  // namespace gsplay::glsl::checks
