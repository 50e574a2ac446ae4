#include "tools/inspect/stage_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>
#include <numeric>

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
    std::vector<std::size_t> numbers{};  ///< After `keep`: the place that each primitive had.

    [[nodiscard]] std::size_t number_of(std::size_t primitive) const {
        return numbers.empty() ? primitive : numbers[primitive];
    }

    void keep(std::vector<std::size_t> chosen) {
        const std::size_t size = static_cast<std::size_t>(list.corners) * list.stride;
        std::vector<std::uint32_t> words;
        for (std::size_t& primitive : chosen) {
            words.insert(words.end(), &list.words[primitive * size],
                         list.words.data() + (primitive + 1) * size);
            primitive = number_of(primitive);
        }
        count -= list.size() - chosen.size();
        list.words = std::move(words);
        numbers = std::move(chosen);
    }
};

/// A stage with a fixed number of vertices drops a primitive by collapsing it, by moving it out of sight, or
/// with a NaN.
bool is_dropped(const Primitives& list, std::size_t primitive) {
    const auto at = [&](int corner) {
        return list.position(primitive * list.corners + corner % list.corners);
    };
    std::array<int, 5> outside{};
    for (int corner = 0; corner < list.corners; ++corner) {
        const glm::vec4 p = at(corner);
        if (glm::any(glm::isnan(p)) || (list.corners > 1 && p == at(corner + 1))) return true;
        const std::array beyond{p.x > p.w, p.x<-p.w, p.y> p.w, p.y<-p.w, p.z> p.w};
        std::ranges::transform(outside, beyond, outside.begin(), std::plus());
    }
    return std::ranges::count(outside, list.corners) > 0;
}

/// Leaves what decides the picture: the primitives of each layer in their order, and with `sift` only those
/// that are not dropped.
void put_in_drawing_order(StageOutput& output, bool sift, bool by_layer) {
    const Primitives& list = output.list;
    std::vector<std::size_t> order(list.size());
    std::iota(order.begin(), order.end(), 0);
    if (sift) std::erase_if(order, [&](std::size_t primitive) { return is_dropped(list, primitive); });
    const auto layer = std::ranges::find(list.columns, "gl_Layer", &Column::name);
    if (by_layer)
        std::ranges::stable_sort(order, {}, [&](std::size_t primitive) {
            return list.words[primitive * list.corners * list.stride + layer->offset];
        });
    output.keep(std::move(order));
}

Stage last_stage_on(Api api, const Draw& draw) {
    return bindings_on(api, draw).program->interface.last_vertex_stage()->stage;
}

/// Whether a port makes its primitives in its own way, so that only they can be paired with the original's.
bool is_reshaped(const Draw& draw) {
    return last_stage_on(Api::gl, draw) != last_stage_on(Api::vk, draw) ||
           (draw.port && (draw.port->call || draw.port->views > 0));
}

StageOutput output_after(const InspectedFrame& inspected, Api api, std::size_t index, Stage stage) {
    const Draw& draw = inspected.draw(index);
    CaptureRequest request =
        request_after(stage, index, *bindings_on(api, draw).program, most_compared_words);
    if (stage == Stage::geometry || is_reshaped(draw)) {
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

/// Compares the output of one stage that both programs have, or of the last of each where the port is
/// reshaped.
class StageComparison {
public:
    StageComparison(const InspectedFrame& inspected, std::size_t index, Stage stage)
        : draw_(inspected.draw(index)),
          reshaped_(is_reshaped(draw_)),
          stage_(stage),
          vk_stage_(reshaped_ ? last_stage_on(Api::vk, draw_) : stage),
          gl_(output_after(inspected, Api::gl, index, stage)),
          vk_(output_after(inspected, Api::vk, index, vk_stage_)),
          wanted_(draw_.port ? clip_space_of(Api::vk, draw_, {}) : ClipSpace{}) {
        if (reshaped_) {
            const auto has_layers = [](const StageOutput& output) {
                return std::ranges::count(output.list.columns, "gl_Layer", &Column::name) > 0;
            };
            const bool sift = gl_.count != vk_.count;
            const bool by_layer = has_layers(gl_) && has_layers(vk_);
            put_in_drawing_order(gl_, sift, by_layer);
            put_in_drawing_order(vk_, sift, by_layer);
        }
        pair_columns();
        if (samples_upturned_target(draw_)) find_upturned_columns();
    }

    /// Before the last stage, a port may or may not have moved to Vulkan's clip space.
    OutputComparison run(bool last, double rounding) const {
        OutputComparison result{.whole = gl_.whole && vk_.whole};
        if (gl_.list.kind != vk_.list.kind) {
            result.fault = {stage_, fmt::format("it makes {}s on OpenGL and {}s on Vulkan",
                                                noun_for(gl_.list.kind), noun_for(vk_.list.kind))};
            result.may_be_recut = reshaped_;
            return result;
        }
        const ClipSpace found = fitting_space(last);
        const ListComparison values = compare(pairs_, found, rounding);
        if (values.differing > 0 && !values.first)
            result.rounding = fault_at(*compare(pairs_, found, 0).first);
        result.fault =
            reshaped_ ? first_unpaired(values.first, result.whole) : count_fault(values.first, result.whole);
        if (!result.fault && values.first) result.fault = fault_at(*values.first);
        result.may_be_recut = reshaped_ && result.fault && (!values.first || moves_outline(*values.first));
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
    /// A port's own triangles may wind either way, where nothing asks which way they face.
    [[nodiscard]] ListComparison compare(const std::vector<ColumnPair>& pairs, ClipSpace space,
                                         double rounding = stage_rounding) const {
        const bool either_winding =
            reshaped_ && draw_.state.cull == Cull::none && !draw_.state.stencil &&
            !mentions(draw_.bindings.program->source, Stage::fragment, "gl_FrontFacing");
        return compare_lists(gl_.list, vk_.list, pairs, {space, rounding, either_winding});
    }

    static bool moves_outline(const Mismatch& values) {
        const std::vector<double>& wanted = values.expected.empty() ? values.gl : values.expected;
        return values.varying == "gl_Position" && !values.reversed &&
               std::hypot(wanted[0] - values.vk[0], wanted[1] - values.vk[1]) > stage_rounding;
    }

    /// Where the counts differ: the first value that does too, or else the first primitive that one side
    /// lacks.
    [[nodiscard]] std::optional<OutputFault> first_unpaired(const std::optional<Mismatch>& first,
                                                            bool whole) const {
        if (!whole || gl_.count == vk_.count) return std::nullopt;
        const std::string_view noun = noun_for(gl_.list.kind);
        OutputFault fault{stage_, fmt::format("the port's {} {} has no counterpart", noun,
                                              vk_.count > gl_.count ? vk_.number_of(gl_.count) : 0)};
        if (first) {
            fault = fault_at(*first);
        } else if (gl_.count > vk_.count) {
            fault = place_of(vk_.count);
            fault.text += " is missing from the port";
        }
        fault.text +=
            fmt::format("; {} in sight on OpenGL and {} on Vulkan", counted(gl_.count, noun), vk_.count);
        return fault;
    }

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
        const std::vector<Varying>& ports = vk.interface.find(vk_stage_)->outputs;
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
        const auto fits = [this](const ColumnPair& pair) { return compare({pair}, {}).beyond_rounding == 0; };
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
            return compare({pairs_.front()}, space).beyond_rounding;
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
        OutputFault fault = fault_at(*compare({pairs_.front()}, wanted).first);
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

    /// Names one of OpenGL's primitives by the input that made it.
    [[nodiscard]] OutputFault place_of(std::size_t primitive) const {
        OutputFault fault{.stage = stage_, .primitive = gl_.number_of(primitive)};
        if (!gl_.made_by.empty() && stage_ == Stage::geometry) {
            fault.input_primitive = gl_.made_by[*fault.primitive];
            *fault.primitive -=
                std::ranges::lower_bound(gl_.made_by, *fault.input_primitive) - gl_.made_by.begin();
            fault.text = fmt::format("input primitive {}, ", *fault.input_primitive);
        }
        fault.text += fmt::format("{} {}", noun_for(gl_.list.kind), *fault.primitive);
        return fault;
    }

    [[nodiscard]] OutputFault fault_at(const Mismatch& values) const {
        const std::size_t primitive = values.vertex / gl_.list.corners;
        const bool assembled = stage_ != Stage::vertex || reshaped_;
        OutputFault fault = assembled ? place_of(primitive) : OutputFault{stage_};
        fault.vertex = assembled ? values.vertex % gl_.list.corners : values.vertex;
        fault.values = values;
        fault.text += fmt::format("{}vertex {}: {}", assembled ? ", " : "", *fault.vertex, text_of(values));
        if (reshaped_) fault.port_primitive = vk_.number_of(primitive);
        if (reshaped_ && vk_stage_ == Stage::geometry && *fault.port_primitive < vk_.made_by.size())
            fault.port_input = vk_.made_by[*fault.port_primitive];
        if (reshaped_)
            fault.text += fmt::format(" (the port's {} {}, from its {} shader)", noun_for(vk_.list.kind),
                                      vk_.number_of(primitive), name_of(vk_stage_));
        return fault;
    }

    const Draw& draw_;
    bool reshaped_;
    Stage stage_;
    Stage vk_stage_;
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
    if (vk.find(Stage::mesh) != nullptr) return {.whole = false};
    const Stage last = gl.last_vertex_stage()->stage;
    OutputComparison result = StageComparison(inspected, index, last).run(true, rounding);
    if ((!result.fault && !result.rounding) || is_reshaped(inspected.draw(index))) return result;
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
