#include "tools/inspect/emit_counts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "tools/inspect/instrument.hpp"

namespace gsplay::inspection {

std::optional<CaptureRequest> counting_request(std::size_t draw, const Program& program,
                                               std::optional<std::uint64_t> inputs) {
    constexpr std::uint64_t most_records = 24'000'000;
    const GeometryLayout& layout = *program.interface.geometry;
    const int corners = corners_of(layout.output);
    if (!has_text(program.source, Stage::geometry) || layout.max_vertices < corners) return std::nullopt;
    CaptureRequest request{.draw = draw,
                           .source = counting_emits(program.source, layout),
                           .kind = layout.output,
                           .columns = {{"gl_Position", {.rows = 4}}},
                           .most = most_records};
    if (inputs) request.vertices = *inputs * layout.invocations * corners;
    return request;
}

EmitCounts read_emit_counts(const Recording& recording, const GeometryLayout& layout) {
    const Primitives& records = recording.primitives;
    EmitCounts counts{.complete = recording.complete};
    for (std::size_t input = 0; input < records.size() / layout.invocations; ++input) {
        std::uint64_t made = 0;
        for (int invocation = 0; invocation < layout.invocations; ++invocation) {
            const glm::vec4 record =
                records.position((input * layout.invocations + invocation) * records.corners);
            const int asked = static_cast<int>(record.z);
            made += static_cast<std::uint64_t>(record.x);
            counts.short_strips.add(static_cast<std::uint64_t>(record.y), input);
            counts.dropped_vertices.add(std::max(asked - layout.max_vertices, 0), input);
            counts.most_asked = std::max(counts.most_asked, asked);
        }
        counts.starts.push_back(counts.outputs() + made);
    }
    return counts;
}

void add_emit_notices(const EmitCounts& counts, const Draw& draw, const GeometryLayout& layout,
                      Diagnostics& notices) {
    const Location& where = layout.output_where;
    if (const EmitCounts::FaultCount& dropped = counts.dropped_vertices; dropped.count > 0)
        notices.warning(
            "dropped-vertices", where,
            fmt::format("{}: {} dropped past max_vertices = {}, first for input primitive {}", draw.name,
                        counted(dropped.count, "vertex", "vertices"), layout.max_vertices, dropped.first),
            fmt::format("raise max_vertices to {}", counts.most_asked));
    if (const EmitCounts::FaultCount& strips = counts.short_strips; strips.count > 0)
        notices.warning(
            "short-strip", where,
            fmt::format("{}: {} too short to draw, first for input primitive {}", draw.name,
                        counted(strips.count, "strip"), strips.first),
            fmt::format("emit at least {} vertices before each EndPrimitive", corners_of(layout.output)));
    if (counts.inputs() > 0 && counts.most_asked == 0)
        notices.warning("nothing-emitted", where,
                        fmt::format("{}: the geometry shader never calls EmitVertex for its {}", draw.name,
                                    counted(counts.inputs(), "input primitive")));
}

}  // namespace gsplay::inspection
