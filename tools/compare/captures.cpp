
#include <fmt/core.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "tools/compare/frames.hpp"
#include "tools/compare/vertex_lists.hpp"

namespace gsplay {
namespace {

ValueType captured_type(const ProgramInterface& interface, const std::string& name) {
    const std::vector<Varying>& outputs = interface.last_vertex_stage()->outputs;
    const auto output = std::ranges::find(outputs, name, &Varying::name);
    if (output != outputs.end()) return output->type;
    if (name == "gl_Position") return {.rows = 4};
    if (name == "gl_ClipDistance") return {.array_size = interface.clip_distances};
    return {name == "gl_PointSize" ? Scalar::real : Scalar::integer};
}

void compare_buffer(const FeedbackBuffer& buffer, const Draw& writer,
                    const std::vector<std::uint32_t>& gl_words, const std::vector<std::uint32_t>& vk_words,
                    CaptureDifference& total) {
    std::vector<ColumnPair> pairs;
    for (const Column& column : captured_columns(*writer.bindings.program)) pairs.push_back({column, column});
    const Primitives gl{.stride = buffer.stride, .words = gl_words};
    const Primitives vk{.stride = buffer.stride, .words = vk_words};
    // A port that rasterises nothing has no reason to move gl_Position to Vulkan's clip space.
    ListComparison values = compare_lists(gl, vk, pairs, {{}, float_rounding});
    if (values.first && writer.port) {
        ListComparison moved =
            compare_lists(gl, vk, pairs, {clip_space_of(Api::vk, writer, {}), float_rounding});
        if (moved.beyond_rounding < values.beyond_rounding) values = std::move(moved);
    }

    const std::size_t lacking =
        std::max(gl.vertices(), vk.vertices()) - std::min(gl.vertices(), vk.vertices());
    total.vertices += gl.vertices();
    total.differing += values.differing + lacking;
    total.beyond_tolerance += values.beyond_rounding + lacking;
    if (lacking > 0)
        total.notes.warning("captures-differ", writer.where,
                            fmt::format("buffer '{}' holds {} on OpenGL and {} on Vulkan", buffer.name,
                                        counted(gl.vertices(), "vertex", "vertices"), vk.vertices()));
    else if (values.first)
        total.notes.warning("captures-differ", writer.where,
                            fmt::format("buffer '{}' differs in {} of {}; in vertex {}, {}", buffer.name,
                                        values.beyond_rounding, counted(gl.vertices(), "vertex", "vertices"),
                                        values.first->vertex, text_of(*values.first)));
}

}  // namespace

std::vector<Column> captured_columns(const Program& program) {
    std::vector<Column> columns;
    int offset = 0;
    for (const std::string& name : program.source.captured) {
        columns.push_back({name, captured_type(program.interface, name), offset});
        offset += columns.back().type.words();
    }
    return columns;
}

CaptureDifference compare_captures(const Plan& plan, const Captures& gl, const Captures& vk) {
    CaptureDifference total;
    for (std::size_t buffer = 0; buffer < plan.buffers.size(); ++buffer) {
        const auto writer = std::find_if(plan.draws.rbegin(), plan.draws.rend(),
                                         [buffer](const Draw& draw) { return draw.capture == buffer; });
        if (writer != plan.draws.rend())
            compare_buffer(plan.buffers[buffer], *writer, gl[buffer], vk[buffer], total);
    }
    return total;
}

}  // namespace gsplay
