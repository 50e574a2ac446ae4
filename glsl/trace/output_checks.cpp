#include "glsl/trace/output_checks.hpp"

#include <algorithm>

#include "glsl/trace/poison.hpp"

namespace gsplay::glsl::checks {
namespace {

bool is_zero_constant(const Spirv& module, Id id) {
    if (!module.defines(id)) return false;
    const Instruction& constant = module.definition(id);
    if (constant.op != spv::OpConstantComposite) return module.constant(id) == 0U;
    return std::ranges::all_of(constant.operands, [&](Id part) { return is_zero_constant(module, part); });
}

/// How the source spells the values that it stores to `gl_Position`.
struct PositionForms {
    bool all_zero = false;
    bool zero_w = false;
    bool z_is_w = false;  ///< `.xyww`, which puts a sky at the far plane.
};

PositionForms position_forms(const Spirv& module, const StageFacts& facts) {
    PositionForms forms;
    const auto position = std::ranges::find(facts.outputs, spv::BuiltInPosition, &Slot::built_in);
    if (position == facts.outputs.end()) return forms;
    for (const Function& function : module.functions) {
        std::unordered_map<Id, const Instruction*> made_by;
        for (const Instruction& each : function.body) {
            made_by[each.id] = &each;
            const auto path = each.op == spv::OpStore ? facts.pointers.find(each[0]) : facts.pointers.end();
            if (path == facts.pointers.end() || !position->holds(module, path->second)) continue;
            const Instruction* const value =
                module.defines(each[1]) ? &module.definition(each[1]) : made_by[each[1]];
            if (value == nullptr || module.length_of(value->type) != 4) continue;
            const auto is_zero = [&](Id id) { return is_zero_constant(module, id); };
            if (is_zero(each[1]) ||
                (value->op == spv::OpSelect && std::ranges::any_of(value->operands, is_zero)))
                forms.all_zero = true;
            else if (value->op == spv::OpCompositeConstruct || value->op == spv::OpConstantComposite)
                forms.zero_w = forms.zero_w || is_zero(value->operands.back());
            else if (value->op == spv::OpVectorShuffle)
                forms.z_is_w = forms.z_is_w || (*value)[4] == (*value)[5];
        }
    }
    return forms;
}

class OutputChecks {
public:
    OutputChecks(Unit& unit, const StageFacts& facts, const std::vector<OutputUse>& uses,
                 const FaultChecks& checks, bool hides_vertices, ValueChecks& values, FaultLog& log)
        : module_(unit.module),
          facts_(facts),
          uses_(uses),
          checks_(checks),
          values_(values),
          log_(log),
          forms_(position_forms(module_, facts)),
          hides_vertices_(hides_vertices) {
        if (unit.stage != Stage::geometry) return;
        emitted_ = log.add_counter("emitted");
        in_strip_ = log.add_counter("in_strip");
        dropping_site_ = log.add_counter("dropping_site");
        strip_site_ = log.add_counter("strip_site");
    }

    void add() {
        for (std::size_t output = 0; output < facts_.outputs.size(); ++output) add_unwritten_site(output);
        edit_functions(module_, [&](Code& plain, Instruction& each) {
            ShadowCode code{plain};
            if (each.op == spv::OpStore) note_writer(code, each);
        });
        for (Function& function : module_.functions) {
            edit_function(module_, function, [&](Code& plain, Instruction& each) {
                ShadowCode code{plain};
                if (is_emit(each)) check_emit(code, each);
                if (each.op == spv::OpEndPrimitive || each.op == spv::OpEndStreamPrimitive)
                    check_strip(code, code.word(log_.add_site(
                                          {.kind = FaultKind::short_strip, .size = corners()}, each)));
                if (each.op != spv::OpReturn || function.head.id != module_.entry.function) return;
                emitted_ != 0 ? check_end(code) : check_outputs(code, code.truth(true));
            });
        }
    }

private:
    [[nodiscard]] std::optional<std::size_t> written_by(const Instruction& store) const {
        const auto path = facts_.pointers.find(store[0]);
        for (std::size_t output = 0; output < uses_.size() && path != facts_.pointers.end(); ++output) {
            const Slot& slot = facts_.outputs[output];
            if (slot.holds(module_, path->second) || store[0] == slot.variable) return output;
        }
        return std::nullopt;
    }

    /// An output that some path leaves unwritten is blamed on the first line that does write it.
    void add_unwritten_site(std::size_t output) {
        const Slot& slot = facts_.outputs[output];
        const FaultSite site{.kind = slot.built_in == spv::BuiltInFragDepth ? FaultKind::unwritten_depth
                                                                            : FaultKind::unwritten_output,
                             .name = slot.name,
                             .size = slot.type.kind == Type::Kind::value
                                         ? static_cast<std::uint32_t>(slot.type.value.rows)
                                         : 1};
        for (const Function& function : module_.functions)
            for (const Instruction& each : function.body)
                if (each.op == spv::OpStore && written_by(each) == output)
                    return unwritten_sites_.push_back(log_.add_site(site, each));
        unwritten_sites_.push_back(log_.add_site(site));
    }

    /// Such a position's w of 0 is no fault yet, but is to blame if a later stage's has one.
    [[nodiscard]] bool passes_position(std::size_t output) const {
        return facts_.locate && uses_[output].passed &&
               facts_.outputs[output].built_in == spv::BuiltInPosition;
    }

    /// A w of 0 and a layer out of range are blamed on the line that last wrote them.
    void note_writer(ShadowCode& code, const Instruction& store) {
        const std::optional<std::size_t> output = written_by(store);
        if (!output || (uses_[*output].elements[0].used == 0 && !passes_position(*output))) return;
        const Slot& slot = facts_.outputs[*output];
        const bool is_layer = slot.built_in == spv::BuiltInLayer;
        if (!is_layer && (slot.built_in != spv::BuiltInPosition || !checks_.rasterises)) return;
        if (!is_layer && module_.length_of(facts_.pointee(module_, store[0])) == 0 &&
            module_.constant(facts_.pointers.at(store[0]).indices.back()).value_or(3) != 3)
            return;
        Id& writer = is_layer ? layer_site_ : w_site_;
        if (writer == 0) writer = log_.add_counter("writer");
        FaultSite site{.kind = is_layer ? FaultKind::layer : FaultKind::zero_w, .size = checks_.layers};
        if (!is_layer) site.values = {{.rows = 4}};
        for (const Feed& feed : facts_.feeds)
            if (!is_layer && !forms_.zero_w && feed.input.built_in == spv::BuiltInPosition)
                site.fed_by = feed.sink;
        code.store({writer}, code.word(log_.add_site(std::move(site), store)));
    }

    /// A perspective matrix gives a w of 0 to a vertex beside the eye, with z before the near plane. That is
    /// clipped as it should be.
    void check_w(ShadowCode& code, std::size_t output, Id position, Id counts) {
        const Id zero = module_.float_constant(0);
        std::vector<Id> evidence{code.word(0)};
        std::array<Id, 4> parts{};
        for (std::uint32_t i = 0; i < 4; ++i) {
            parts.at(i) = code.value(spv::OpCompositeExtract, module_.float_type(), {position, i});
            if (facts_.locate)
                evidence.push_back(code.value(spv::OpBitcast, code.words_type(), {parts.at(i)}));
        }
        Id wrong = code.both(counts, code.test(spv::OpFOrdEqual, parts[3], zero));
        if (!forms_.zero_w) wrong = code.both(wrong, code.test(spv::OpFOrdGreaterThanEqual, parts[2], zero));
        if (hides_vertices_ || forms_.z_is_w) {
            const Id is_somewhere =
                code.any(code.test(spv::OpFOrdNotEqual, position,
                                   module_.zero(module_.vector_type(module_.float_type(), 4)), 4),
                         4);
            if (hides_vertices_) wrong = code.both(wrong, is_somewhere);
            if (forms_.z_is_w && !forms_.zero_w) wrong = code.both(wrong, code.is_not(is_somewhere));
        }
        const Id place = code.load({w_site_});
        log_.note(code, place, wrong, evidence);
        const bool passed = passes_position(output);
        log_.reach(code, code.choose(wrong, place, 0), passed ? output % output_sinks : std::size_t{no_sink},
                   passed);
    }

    static Id has_bits(ShadowCode& code, Id conditions, std::uint32_t bits, std::uint32_t size) {
        Operands mask;
        for (std::uint32_t i = 0; i < size; ++i) mask.push_back(code.truth((bits >> i & 1U) != 0));
        if (std::ranges::count(mask, code.truth(false)) == 0) return conditions;
        return code.both(
            conditions,
            size == 1 ? mask[0] : code.module.intern(spv::OpConstantComposite, code.bools_type(size), mask),
            size);
    }

    /// The worst words of an output so far.
    struct Worst {
        Id reached = 0;
        Id passed = 0;
    };

    void check_piece(ShadowCode& code, std::size_t output, const Path& path, const Piece& piece, Id counts,
                     Worst& worst) {
        const OutputUse& use = uses_[output];
        const std::size_t element = piece.indices.empty() ? 0 : piece.indices[0];
        const auto [used, needed] = use.elements[std::min(element, use.elements.size() - 1)];
        const std::uint32_t size = piece.size;
        const bool floats = is_made_of_floats(module_, piece.type);
        if (used == 0 && !use.passed) return;
        Id shadow = values_.load_shadow(code, path);
        if (used == 0 && shadow == 0) return;

        const Id value = code.load(path);

        if (!facts_.locate && floats && used != 0) log_.suspect_unless_finite(code, value, piece, used);
        Id sound = counts;
        if (shadow != 0) {
            if (used == 0) code.store(path, poisoned(code, value, shadow, piece));
            const Id undefined = code.is_undefined(shadow, size);
            const Id missing = code.test(spv::OpIEqual, shadow, code.word(never_written, size), size);
            if (needed != 0) {
                const Id lacks = code.bits_of(has_bits(code, missing, needed, size), size);
                log_.raise(code, code.word(unwritten_sites_[output]),
                           code.both(counts, code.test(spv::OpINotEqual, lacks, code.word(0))), {lacks});
            }
            sound = code.both(counts, code.is_not(code.any(undefined, size)));
            const Id harmful = code.both(floats && facts_.locate
                                             ? code.either(code.is_non_finite(value, size), undefined, size)
                                             : undefined,
                                         code.is_not(missing, size), size);
            shadow = code.choose(has_bits(code, harmful, used != 0 ? used : ~0U, size), shadow, 0, size);
            Id& so_far = used != 0 ? worst.reached : worst.passed;
            so_far = code.worse(so_far, code.worst(shadow, piece.type));
        }
        const std::optional<spv::BuiltIn> which = facts_.outputs[output].built_in;
        if (which == spv::BuiltInPosition && w_site_ != 0) check_w(code, output, value, sound);
        if (which == spv::BuiltInLayer && layer_site_ != 0 && checks_.layers > 0) {
            const Id layer = code.value(spv::OpBitcast, code.words_type(), {value});
            const Id outside = code.test(spv::OpUGreaterThanEqual, layer, code.word(checks_.layers));
            log_.raise(code, code.load({layer_site_}), code.both(sound, outside), {layer});
        }
    }

    void check_outputs(ShadowCode& code, Id counts) {
        for (std::size_t output = 0; output < uses_.size(); ++output) {
            const Slot& slot = facts_.outputs[output];
            Worst worst;
            for (const std::vector<std::uint32_t>& block : all_indices(slot.blocks))
                for (const Piece& piece : pieces_of(module_, slot.type.id))
                    check_piece(code, output, code.within(slot.path(code, block), piece.indices), piece,
                                counts, worst);
            const auto sink = static_cast<std::uint32_t>(output % output_sinks);
            log_.reach(code, code.choose(counts, worst.reached, 0), sink);
            log_.reach(code, code.choose(counts, worst.passed, 0), sink, true);
        }
    }

    [[nodiscard]] std::uint32_t most_vertices() const {
        return module_.mode_number(spv::ExecutionModeOutputVertices);
    }

    [[nodiscard]] std::uint32_t corners() const {
        return module_.mode(spv::ExecutionModeOutputTriangleStrip) ? 3
               : module_.mode(spv::ExecutionModeOutputLineStrip)   ? 2
                                                                   : 1;
    }

    void check_emit(ShadowCode& code, const Instruction& emit) {
        const Id count = code.plus_one(emitted_);
        check_outputs(code, code.test(spv::OpULessThanEqual, count, code.word(most_vertices())));
        code.plus_one(in_strip_);
        const Id is_first_dropped = code.test(spv::OpIEqual, count, code.word(most_vertices() + 1));
        const Id dropping =
            code.word(log_.add_site({.kind = FaultKind::dropped_vertex, .size = most_vertices()}, emit));
        code.store({dropping_site_}, code.choose(is_first_dropped, dropping, code.load({dropping_site_})));
        code.store({strip_site_},
                   code.word(log_.add_site({.kind = FaultKind::short_strip, .size = corners()}, emit)));
    }

    /// Dropped vertices count here, so that one fault does not get two warnings.
    void check_strip(ShadowCode& code, Id place) {
        const Id count = code.load({in_strip_});
        const Id is_short = code.both(code.test(spv::OpINotEqual, count, code.word(0)),
                                      code.test(spv::OpULessThan, count, code.word(corners())));
        if (corners() > 1) log_.raise(code, place, is_short, {count});
        code.store({in_strip_}, code.word(0));
    }

    void check_end(ShadowCode& code) {
        check_strip(code, code.load({strip_site_}));
        const Id count = code.load({emitted_});
        const Id too_many = code.test(spv::OpUGreaterThan, count, code.word(most_vertices()));
        log_.raise(code, code.load({dropping_site_}), too_many, {count});
    }

    Spirv& module_;
    const StageFacts& facts_;
    const std::vector<OutputUse>& uses_;
    const FaultChecks& checks_;
    ValueChecks& values_;
    FaultLog& log_;
    PositionForms forms_;
    bool hides_vertices_;
    std::vector<std::uint32_t> unwritten_sites_;  ///< For each output.
    // Private variables, or 0 where the stage needs none.
    Id w_site_ = 0;
    Id layer_site_ = 0;
    Id emitted_ = 0;
    Id in_strip_ = 0;
    Id dropping_site_ = 0;
    Id strip_site_ = 0;
};

/// A control shader has no shadows for its outputs, so each invocation poisons its own vertex first.
void poison_own_vertex(Spirv& module, const StageFacts& facts, const std::vector<OutputUse>& uses) {
    const std::optional<Slot> own = find_built_in(module, spv::StorageClassInput, spv::BuiltInInvocationId);
    if (!own) return;
    at_start(module, [&](Code& plain) {
        ShadowCode code{plain};
        const Id vertex = code.load({own->variable});
        for (std::size_t output = 0; output < uses.size(); ++output) {
            const Slot& slot = facts.outputs[output];
            if (!uses[output].passed || slot.vertices == 0 || !slot.blocks.empty()) continue;
            Path path = slot.path(code, {0});
            path.indices[0] = vertex;
            for (const Piece& piece : pieces_of(module, slot.type.id))
                if (const Id poison = poison_for(code, piece))
                    code.store(code.within(path, piece.indices), poison);
        }
    });
}

}  // namespace

void add_output_checks(Unit& unit, const StageFacts& facts, const std::vector<OutputUse>& uses,
                       const FaultChecks& checks, bool hides_vertices, ValueChecks& values, FaultLog& log) {
    if (unit.stage == Stage::tess_control) return poison_own_vertex(unit.module, facts, uses);
    OutputChecks(unit, facts, uses, checks, hides_vertices, values, log).add();
}

bool writes_zero_position(const Spirv& module, const StageFacts& facts) {
    return position_forms(module, facts).all_zero;
}

}  // namespace gsplay::glsl::checks
