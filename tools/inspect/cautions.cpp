#include "tools/inspect/cautions.hpp"

#include <set>

#include "tools/inspect/stage_outputs.hpp"
#include "tools/inspect/tally.hpp"

namespace gsplay::inspection {
namespace {

constexpr std::size_t most_cautioned_programs = 32;

void caution_on_dropped_vertices(const Subject& subject, std::size_t index, Diagnostics& cautions) {
    const Draw& draw = subject.draw(index);
    const Program& program = *draw.vulkan_bindings().program;
    if (!program.interface.geometry) return;
    const GeometryLayout& layout = *program.interface.geometry;
    const std::optional<Tap> tap = tally_tap(index, program, std::nullopt);
    if (!tap) return;
    Diagnostics notices;
    add_tally_notices(read_tally(record(subject, Api::vk, {*tap}).front(), layout), draw, layout, notices);
    for (const Diagnostic& notice : notices.all())
        if (notice.id == "dropped-vertices")
            cautions.warning(notice.id, notice.where, notice.cause,
                             "In Vulkan that is undefined: stop emitting there, or " + notice.remedy + ".");
}

void caution_on_depth(const Subject& subject, std::size_t index, Diagnostics& cautions) {
    const Draw& draw = subject.draw(index);
    if (!draw.port || !draw.state.depth_test) return;
    if (const std::optional<OutputFault> fault = compare_stage_outputs(subject, index).depth_fault)
        cautions.warning("depth-range", draw.where, draw.name + ": " + fault->text);
}

}  // namespace

Diagnostics find_cautions(const Subject& subject) {
    Diagnostics cautions;
    std::set<const Program*> seen;
    for (std::size_t draw = 0; draw < subject.plan->draws.size() && seen.size() < most_cautioned_programs;
         ++draw) {
        if (!seen.insert(subject.draw(draw).vulkan_bindings().program.get()).second) continue;
        caution_on_dropped_vertices(subject, draw, cautions);
        caution_on_depth(subject, draw, cautions);
    }
    return cautions;
}

}  // namespace gsplay::inspection
