#include "glsl/trace/fault_log.hpp"

#include "glsl/spirv/slots.hpp"

namespace gsplay::glsl::checks {

FaultLog::FaultLog(StageLog& log, FaultSites& sites, bool locate)
    : log_(log), module_(log.unit.module), sites_(sites), locate_(locate), flag_(add_counter("fault_flag")) {
    if (!locate) return;
    inverted_key_ = add_counter("inverted_key");
    watched_ = add_counter("watched_site");
}

Id FaultLog::add_counter(const char* name) {
    return module_.add_variable(log_.word_type(), spv::StorageClassPrivate, name, log_.word(0));
}

std::uint32_t FaultLog::add_site(FaultSite site, const Instruction& at) {
    const std::vector<ShaderSource>& files = log_.unit.text->files;
    if (at.file < files.size() && files[0].spirv.empty()) site.at = {at.file, at.line};
    return add_site(std::move(site));
}

std::uint32_t FaultLog::add_site(FaultSite site) {
    if (!locate_) return 1;
    site.stage = sites_.stages.size() - 1;
    site.place = log_.reserve(site.kind == FaultKind::varying_index ? inverted_lowest_index + 1 : site_words);
    return sites_.sites.emplace_back(std::move(site)).place;
}

void FaultLog::add_evidence(ShadowCode& code, Id value, Id type, FaultSite& site, std::vector<Id>& evidence) {
    const std::optional<ValueType> shown = locate_ ? evidence_type(module_, type) : std::nullopt;
    if (!shown || evidence.size() + shown->words() > evidence_words) return;
    site.values.push_back(*shown);
    for (const Id word : log_.words_of(code, value, type)) evidence.push_back(word);
}

void FaultLog::note(ShadowCode& code, Id place, Id condition, const std::vector<Id>& evidence) {
    if (!locate_) return;
    const Id flag = code.load({flag_});
    const Id is_watched = code.test(spv::OpIEqual, place, code.load({watched_}));
    const Id now = code.both(code.both(condition, is_watched), code.test(spv::OpIEqual, flag, code.word(0)));
    code.store({flag_}, code.choose(now, code.word(1), flag));
    for (std::size_t first = 0; first < evidence.size(); first += 4) {
        if (evidence_.size() == first / 4)
            evidence_.push_back(module_.add_variable(code.words_type(4), spv::StorageClassPrivate, "evidence",
                                                     code.word(0, 4)));
        Operands words;
        for (std::size_t i = first; i < first + 4; ++i)
            words.push_back(i < evidence.size() ? evidence[i] : code.word(0));
        const Path kept{evidence_[first / 4]};
        const Id fresh = code.value(spv::OpCompositeConstruct, code.words_type(4), words);
        const Id before = code.load(kept);
        code.store(kept, code.choose(code.spread(now, code.bools_type(), 4), fresh, before, 4));
    }
}

void FaultLog::reach(ShadowCode& code, Id word, std::uint32_t sink, bool passed) {
    if (word == 0 || (passed && !locate_)) return;
    const Id bad = code.test(spv::OpINotEqual, word, code.word(0));
    if (!locate_) return suspect(code, bad);
    used_ = true;
    const Id known = code.both(bad, code.test(spv::OpINotEqual, word, code.word(never_written)));
    const Id place = code.value(spv::OpBitwiseAnd, code.words_type(), {word, code.word(undefined_bit - 1)});
    const auto at = [&](SiteWord which) {
        return code.value(spv::OpIAdd, code.words_type(), {place, code.word(which)});
    };
    const Id key_place = at(passed ? passed_key : reached_key);
    log_.atomic(code, known, spv::OpAtomicUMax, key_place, code.load({inverted_key_}));
    log_.atomic(code, known, spv::OpAtomicOr, at(passed ? passed_sinks : reached_sinks),
                code.word(1U << sink));
}

void FaultLog::raise(ShadowCode& code, Id place, Id condition, const std::vector<Id>& evidence) {
    note(code, place, condition, evidence);
    reach(code, code.choose(condition, place, 0), no_sink);
}

void FaultLog::suspect(ShadowCode& code, Id condition) {
    used_ = true;
    code.store({flag_}, code.choose(condition, code.word(1), code.load({flag_})));
}

void FaultLog::suspect_unless_finite(ShadowCode& code, Id floats, const Piece& piece,
                                     std::uint32_t components) {
    used_ = true;
    const Id real = module_.float_type();
    if (sum_ == 0)
        sum_ =
            module_.add_variable(real, spv::StorageClassPrivate, "sum_of_outputs", module_.float_constant(0));
    Id sum = code.load({sum_});
    for (std::uint32_t i = 0; i < piece.size; ++i) {
        if ((components >> i & 1U) == 0) continue;
        const Id part =
            piece.size == 1 ? floats : code.value(spv::OpCompositeExtract, piece.scalar, {floats, i});
        sum = code.value(spv::OpFAdd, real,
                         {sum, piece.scalar == real ? part : code.value(spv::OpFConvert, real, {part})});
    }
    code.store({sum_}, sum);
}

void FaultLog::watch_index(ShadowCode& code, std::uint32_t place, Id index) {
    if (!locate_) return suspect(code, code.truth(true));
    const Id first = code.test(spv::OpIEqual, code.plus_one(add_counter("index_uses")), code.word(1));
    raise(code, code.word(place), first, {index});
    log_.atomic(code, first, spv::OpAtomicUMax, code.word(place + highest_index), index);
    log_.atomic(code, first, spv::OpAtomicUMax, code.word(place + inverted_lowest_index),
                code.value(spv::OpNot, code.words_type(), {index}));
}

Id FaultLog::header_word(ShadowCode& code, HeaderWord which) {
    return log_.load(code, code.word(sites_.header + which));
}

Id FaultLog::unknown_zero(ShadowCode& code) {
    if (zero_ == 0) zero_ = add_counter("unknown_zero");
    return code.load({zero_});
}

Id FaultLog::key(ShadowCode& code) {
    const auto placed = [&](Coordinate which, Id scale, Id rest) {
        const Id scaled = code.value(spv::OpIMul, code.words_type(), {log_.coordinate(code, which), scale});
        return code.value(spv::OpIAdd, code.words_type(), {scaled, rest});
    };
    const CheckedStage& stage = sites_.stages.back();
    if (stage.stage == Stage::fragment)
        return placed(Coordinate::y, code.word(1U << 16), log_.coordinate(code, Coordinate::x));
    const Id within =
        placed(stage.stage == Stage::vertex ? Coordinate::vertex : Coordinate::primitive,
               code.word(stage.invocations),
               stage.invocations > 1 ? log_.coordinate(code, Coordinate::invocation) : code.word(0));
    return placed(Coordinate::instance, header_word(code, stride_word), within);
}

/// Several primitives may reach the watched pixel, so the first claims the evidence's words.
void FaultLog::store_findings(ShadowCode& code) {
    if (sum_ != 0) suspect(code, code.is_non_finite(code.load({sum_}), 1));
    const Id flagged = code.test(spv::OpINotEqual, code.load({flag_}), code.word(0));
    if (!locate_) return log_.store(code, flagged, code.word(sites_.header + suspect_word), {code.word(1)});
    const Id claims = log_.atomic(code, flagged, spv::OpAtomicExchange,
                                  code.word(sites_.header + witnessed_word), code.word(1));
    std::vector<Id> words;
    for (const Id variable : evidence_) {
        const Id four = code.load({variable});
        for (std::uint32_t i = 0; i < 4; ++i)
            words.push_back(code.value(spv::OpCompositeExtract, code.words_type(), {four, i}));
    }
    if (!words.empty())
        log_.store(code, code.test(spv::OpIEqual, claims, code.word(0)),
                   code.word(sites_.header + evidence_word), words);
}

void FaultLog::finish() {
    if (!used_) return;
    bool decides_coverage = false;
    for (Function& function : module_.functions) {
        edit_function(module_, function, [&](Code& plain, Instruction& each) {
            if (!ends_invocation(module_, function, each)) return;
            ShadowCode code{plain};
            store_findings(code);
            decides_coverage = decides_coverage || each.op != spv::OpReturn;
        });
    }
    if (zero_ != 0)
        at_start(module_, [&](Code& plain) {
            ShadowCode code{plain};
            code.store({zero_}, header_word(code, zero_word));
        });
    if (locate_)
        at_start(module_, [&](Code& plain) {
            ShadowCode code{plain};
            const Id inverted = code.value(spv::OpNot, code.words_type(), {key(code)});
            code.store({inverted_key_}, inverted);
            const Id is_watched = code.test(spv::OpIEqual, inverted, header_word(code, watched_key_word));
            code.store({watched_}, code.choose(is_watched, header_word(code, watched_place_word), 0));
        });

    // A shader that stores to a buffer would otherwise run for hidden fragments too.
    if (log_.unit.stage != Stage::fragment || decides_coverage) return;
    for (const Slot& output : slots_of(module_, spv::StorageClassOutput))
        if (output.built_in && output.written) return;
    module_.set_mode(spv::ExecutionModeEarlyFragmentTests);
}

bool ends_invocation(const Spirv& module, const Function& function, const Instruction& instruction) {
    return instruction.op == spv::OpKill || instruction.op == spv::OpTerminateInvocation ||
           instruction.op == spv::OpDemoteToHelperInvocationEXT ||
           (instruction.op == spv::OpReturn && function.head.id == module.entry.function);
}

}  // namespace gsplay::glsl::checks
