#include "glsl/trace/instrument.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "glsl/trace/faults.hpp"
#include "glsl/trace/lines.hpp"
#include "glsl/trace/steps.hpp"

namespace gsplay::glsl {

LogLayout instrument(Units& units, const Instrumentation& how, bool ported) {
    using Use = Instrumentation::Use;
    std::ranges::for_each(units, mend_lines);
    ProgramLog log(units);
    const auto chosen_stage = [&]() -> StageLog& {
        for (StageLog& each : log.stages)
            if (each.unit.stage == how.stage) return each;
        refuse("no-such-invocation", {}, fmt::format("the program has no {} shader", name_of(how.stage)));
    };
    switch (how.use) {
        case Use::steps:
        case Use::values:
            record_steps(chosen_stage(), log.layout, how.record_words, how.use == Use::values);
            break;
        case Use::fragments: record_fragments(chosen_stage(), log.layout); break;
        case Use::faults: check_faults(log.stages, log.layout, how.checks); break;
    }
    log.finish(how.record_words, ported);
    return log.layout;
}

}  // namespace gsplay::glsl
