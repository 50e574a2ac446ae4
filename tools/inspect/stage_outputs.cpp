#include "tools/inspect/stage_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "common/scene/planning/port_matching.hpp"
#include "tools/inspect/instrument.hpp"
#include "tools/inspect/recorder.hpp"

namespace gsplay::inspection {
namespace {

constexpr std::uint64_t most_compared_words = std::uint64_t{32} << 20;

/// Whether the next stage or a feedback buffer takes an output.
bool is_consumed(const Program& program, Stage stage, const Varying& output) {
    // A block may have an instance name in only one of two stages.
    const auto member = [](std::string_view name) { return name.substr(name.find('.') + 1); };
    const auto reads = [&](const Varying& input) {
        return input.used &&
               (input.name == output.name || (output.location && input.location == output.location) ||
                (!output.block.empty() && input.block == output.block &&
                 (member(input.name) == output.name || input.name == member(output.name))));
    };
    const std::vector<StageInterface>& stages = program.interface.stages;
    const auto next = std::ranges::find(stages, stage, &StageInterface::stage) + 1;
    return (next != stages.end() && std::ranges::any_of(next->inputs, reads)) ||
           std::ranges::count(program.source.captured, output.name) > 0;
}

/// One stage's output on one API.
struct StageOutput {
    Primitives list{};
    std::uint64_t count = 0;  ///< Of primitives, however many the list holds.
    std::vector<std::uint64_t> made_by{};
    bool whole = false;
};

StageOutput output_after(const InspectedFrame& inspected, Api api, std::size_t index, Stage stage) {
    const Draw& draw = inspected.draw(index);
    CaptureRequest request =
        request_after(stage, index, *bindings_on(api, draw).program, most_compared_words);
    if (stage == Stage::geometry) {
        const EmittedOptions options{
            .draw = index, .max_vertices = request.most, .conventions = inspected.conventions};
        EmittedDraw emitted = std::move(
            capture_emitted(inspected.session, api, inspected.plan, inspected.input, options).front());
        return {std::move(emitted.outputs), emitted.primitives_out, std::move(emitted.made_by),
                emitted.captured && !emitted.cut};
    }
    if (const auto points = points_in(draw); points && stage == Stage::vertex)
        request.vertices = *points * draw.instances;
    Recording recording = std::move(record(inspected, api, {request}).front());
    const std::size_t count = recording.primitives.size();
    return {std::move(recording.primitives), count, {}, recording.complete};
}

/// Compares the output of one stage that both programs have.
class StageComparison {
public:
    StageComparison(const InspectedFrame& inspected, std::size_t index, Stage stage)
        : draw_(inspected.draw(index)),
          stage_(stage),
          gl_(output_after(inspected, Api::gl, index, stage)),
          vk_(output_after(inspected, Api::vk, index, stage)),
          wanted_(draw_.port ? clip_space_of(Api::vk, draw_, {}) : ClipSpace{}) {
        pair_columns();
        if (samples_upturned_target(draw_)) find_upturned_columns();
    }

    /// Before the last stage, a port may or may not have moved to Vulkan's clip space.
    OutputComparison run(bool last, double rounding) const {
        OutputComparison result{.whole = gl_.whole && vk_.whole};
        if (gl_.list.kind != vk_.list.kind) {
            result.fault = {stage_, fmt::format("it makes {}s on OpenGL and {}s on Vulkan",
                                                noun_for(gl_.list.kind), noun_for(vk_.list.kind))};
            return result;
        }
        const ClipSpace found = fitting_space(last);
        const ListComparison values = compare_lists(gl_.list, vk_.list, pairs_, {found, rounding});
        if (values.differing > 0 && !values.first)
            result.rounding = fault_at(*compare_lists(gl_.list, vk_.list, pairs_, {found, 0}).first);
        result.fault = count_fault(values.first, result.whole);
        if (!result.fault && values.first) result.fault = fault_at(*values.first);
        if (!result.fault && !unwritten_.empty())
            result.fault = {stage_, fmt::format("the Vulkan side never writes {}", unwritten_)};
        if (result.fault || !last || draw_.state.discard) return result;

        if (found.y_down != wanted_.y_down)
            result.flip_fault = space_fault(
                {wanted_.y_down, found.z_from_zero},
                wanted_.y_down ? "y is not flipped, and Vulkan's points down"
                               : "y is flipped, though the viewport or the row order sees to that");
        if (found.z_from_zero != wanted_.z_from_zero)
            result.depth_fault = space_fault({found.y_down, wanted_.z_from_zero},
                                             wanted_.z_from_zero ? "z is not remapped to Vulkan's 0..w"
                                                                 : "z is remapped, though depth-range is on");
        return result;
    }

private:
    void pair_columns() {
        const Program& gl = *draw_.bindings.program;
        const Program& vk = *draw_.vulkan_bindings().program;
        const auto add = [this](const std::string& gl_name, const std::string& vk_name) {
            const auto a = std::ranges::find(gl_.list.columns, gl_name, &Column::name);
            const auto b = std::ranges::find(vk_.list.columns, vk_name, &Column::name);
            if (a != gl_.list.columns.end() && b != vk_.list.columns.end()) pairs_.push_back({*a, *b});
        };
        for (const Column& column : gl_.list.columns)
            if (column.name.starts_with("gl_") && mentions(gl.source, stage_, column.name))
                add(column.name, column.name);
        const std::vector<Varying>& originals = gl.interface.find(stage_)->outputs;
        const std::vector<Varying>& ports = vk.interface.find(stage_)->outputs;
        const planning::Matches pairs = planning::match_varyings(originals, ports);
        for (std::size_t i = 0; i < originals.size(); ++i) {
            if (!pairs[i] || !is_consumed(gl, stage_, originals[i])) continue;
            const Varying& original = originals[i];
            const Varying& port = ports[*pairs[i]];
            if (port.name != original.name && port.type != original.type) continue;
            add(original.name, port.name);
            if (original.used && !port.used && unwritten_.empty()) unwritten_ = port.name;
        }
    }

    /// Finds the varyings that were changed to read such a target: texture coordinates and clip positions.
    void find_upturned_columns() {
        const auto fits = [this](const ColumnPair& pair) {
            return compare_lists(gl_.list, vk_.list, {pair}, {}).beyond_rounding == 0;
        };
        // Turned over twice, it is upside down again.
        const bool last = draw_.bindings.program->interface.last_vertex_stage()->stage == stage_;
        if (last && fitting_space(true).y_down != wanted_.y_down) return;
        for (ColumnPair& pair : pairs_) {
            if (pair.gl.name == "gl_Position" || pair.gl.type != pair.vk.type || fits(pair)) continue;
            if (pair.gl.type == ValueType{.rows = 2}) pair.upturned = fits({pair.gl, pair.vk, true});
            for (const ClipSpace space : {ClipSpace{true, false}, {false, true}, {true, true}})
                if (pair.gl.type == ValueType{.rows = 4} && fits({pair.gl, pair.vk, false, space}))
                    pair.space = space;
        }
    }

    /// The clip space in which most of Vulkan's positions are right.
    [[nodiscard]] ClipSpace fitting_space(bool last) const {
        ClipSpace best = last ? wanted_ : ClipSpace{};
        if (!draw_.port || pairs_.empty() || pairs_.front().gl.name != "gl_Position") return best;
        const auto misplaced = [this](ClipSpace space) {
            return compare_lists(gl_.list, vk_.list, {pairs_.front()}, {space}).beyond_rounding;
        };
        std::size_t fewest = misplaced(best);
        for (const ClipSpace space : {ClipSpace{}, {true, false}, {false, true}, {true, true}}) {
            const bool allowed =
                last || (space.y_down <= wanted_.y_down && space.z_from_zero <= wanted_.z_from_zero);
            if (fewest == 0 || !allowed) continue;
            if (const std::size_t count = misplaced(space); count < fewest) fewest = count, best = space;
        }
        return best;
    }

    [[nodiscard]] OutputFault space_fault(ClipSpace wanted, std::string_view cause) const {
        OutputFault fault = fault_at(*compare_lists(gl_.list, vk_.list, {pairs_.front()}, {wanted}).first);
        fault.text = fmt::format("{}: {}", cause, fault.text);
        return fault;
    }

    /// A missing primitive shifts all after it, so it is named unless a value is wrong before it.
    [[nodiscard]] std::optional<OutputFault> count_fault(const std::optional<Mismatch>& first,
                                                         bool whole) const {
        const bool grouped = !gl_.made_by.empty() && !vk_.made_by.empty();
        const auto [a, b] = std::ranges::mismatch(gl_.made_by, vk_.made_by);
        if (!whole || (gl_.count == vk_.count && (!grouped || a == gl_.made_by.end()))) return std::nullopt;
        const std::string_view noun = noun_for(gl_.list.kind);
        OutputFault fault{
            stage_, fmt::format("{} out on OpenGL and {} on Vulkan", counted(gl_.count, noun), vk_.count)};
        if (!grouped) return fault;

        const std::uint64_t input =
            std::min(a == gl_.made_by.end() ? UINT64_MAX : *a, b == vk_.made_by.end() ? UINT64_MAX : *b);
        if (first && gl_.made_by[first->vertex / gl_.list.corners] < input) return std::nullopt;
        fault.input_primitive = input;
        fault.text = fmt::format("input primitive {} makes {} on OpenGL and {} on Vulkan", input,
                                 counted(std::ranges::count(gl_.made_by, input), noun),
                                 std::ranges::count(vk_.made_by, input));
        return fault;
    }

    [[nodiscard]] OutputFault fault_at(const Mismatch& values) const {
        OutputFault fault{.stage = stage_, .vertex = values.vertex, .values = values};
        std::string place;
        if (stage_ != Stage::vertex) {
            fault.primitive = values.vertex / gl_.list.corners;
            fault.vertex = values.vertex % gl_.list.corners;
            if (!gl_.made_by.empty()) {
                fault.input_primitive = gl_.made_by[*fault.primitive];
                *fault.primitive -=
                    std::ranges::lower_bound(gl_.made_by, *fault.input_primitive) - gl_.made_by.begin();
                place = fmt::format("input primitive {}, ", *fault.input_primitive);
            }
            place += fmt::format("{} {}, ", noun_for(gl_.list.kind), *fault.primitive);
        }
        fault.text = fmt::format("{}vertex {}: {}", place, *fault.vertex, text_of(values));
        return fault;
    }

    const Draw& draw_;
    Stage stage_;
    StageOutput gl_;
    StageOutput vk_;
    ClipSpace wanted_;
    std::vector<ColumnPair> pairs_;
    std::string unwritten_;
};

}  // namespace

bool samples_upturned_target(const Draw& draw) {
    return draw.port && !draw.port->conventions.has(Convention::row_order) &&
           std::ranges::any_of(draw.port->bindings.textures, [](const TextureBinding& texture) {
               return std::holds_alternative<std::size_t>(texture.source);
           });
}

OutputComparison compare_stage_outputs(const InspectedFrame& inspected, std::size_t index, double rounding) {
    const ProgramInterface& gl = inspected.draw(index).bindings.program->interface;
    const ProgramInterface& vk = inspected.draw(index).vulkan_bindings().program->interface;
    const Stage last = gl.last_vertex_stage()->stage;
    if (last != vk.last_vertex_stage()->stage) return {.whole = false};

    OutputComparison result = StageComparison(inspected, index, last).run(true, rounding);
    if (!result.fault && !result.rounding) return result;
    for (const Stage stage : {Stage::vertex, Stage::tess_evaluation}) {
        if (stage == last || gl.find(stage) == nullptr || vk.find(stage) == nullptr) continue;
        OutputComparison earlier = StageComparison(inspected, index, stage).run(false, rounding);
        if (result.fault && earlier.fault) return earlier;
        if (result.fault || !earlier.rounding) continue;
        result.rounding = std::move(earlier.rounding);
        break;
    }
    return result;
}

bool vertices_agree(const InspectedFrame& inspected) {
    constexpr std::size_t most_draws = 512;
    constexpr double quarter_of_a_shade = 0.25 / 255;
    bool agree = inspected.plan->draws.size() <= most_draws;
    for (std::size_t draw = 0; agree && draw < inspected.plan->draws.size(); ++draw) {
        // A geometry stage can magnify the rounding of its input, as in the area of a thin triangle.
        const OutputComparison outputs = compare_stage_outputs(inspected, draw, quarter_of_a_shade);
        agree = outputs.whole && !outputs.fault && !outputs.flip_fault;
    }
    inspected.restore();
    return agree;
}

}  // namespace gsplay::inspection
