#include "tools/inspect/tap.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "tools/inspect/instrument.hpp"

namespace gsplay::inspection {
namespace {

/// What every OpenGL 3.3 device records of a vertex at once. A wider vertex takes several draws,
/// and a wider array is left out.
constexpr int words_at_once = 64;
/// Room for an output of unknown size, in vertices. It grows until the output fits.
constexpr std::uint64_t first_room = 4096;
constexpr std::uint64_t room_growth = 16;

/// The text may name these in code that is switched off, so it is no fault when they cannot be recorded.
constexpr std::array outputs_found_in_text{"gl_Layer", "gl_PrimitiveID"};

/// The columns of a tap that one draw records.
struct Strand {
    std::size_t tap = 0;
    std::vector<Column> columns{};
    int stride = 0;
    std::vector<std::uint32_t> words{};

    void add(Column column) {
        column.offset = stride;
        stride += column.type.words();
        columns.push_back(std::move(column));
    }
};

/// Doubles go alone, since a buffer must align them.
void add_strands(std::size_t tap, const std::vector<Column>& columns, std::vector<Strand>& strands) {
    bool open = false;
    for (const Column& column : columns) {
        if (column.type.words() > words_at_once) continue;
        const bool doubles = column.type.scalar == Scalar::real64;
        if (!open || doubles || strands.back().stride + column.type.words() > words_at_once)
            strands.push_back({.tap = tap});
        strands.back().add(column);
        open = !doubles;
    }
}

void run_on_points(Draw& draw) {
    draw.topology = Topology::points;
    if (!draw.restart || !draw.indices) return;
    std::vector<std::uint32_t> indices(draw.indices->begin(), draw.indices->begin() + draw.count);
    std::erase(indices, restart_index);
    draw.count = static_cast<std::uint32_t>(indices.size());
    draw.indices = std::make_shared<const std::vector<std::uint32_t>>(std::move(indices));
    draw.restart = false;
}

/// A driver may drop the outputs of a stage that never emits, and then refuse to record them.
Recording nothing_from(const Tap& tap) {
    const int stride = tap.columns.back().offset + tap.columns.back().type.words();
    return {.primitives = {tap.kind, corners_of(tap.kind), tap.columns, stride},
            .recorded = true,
            .complete = true};
}

class TapRecorder {
public:
    TapRecorder(const Subject& subject, Api api, const std::vector<Tap>& taps)
        : subject_(subject), api_(api), taps_(taps), variants_(subject.session, api), results_(taps.size()) {
        for (const Tap& tap : taps) room_.push_back(std::min(tap.vertices.value_or(first_room), tap.most));
    }

    std::vector<Recording> run() {
        std::vector<std::size_t> waiting;
        for (std::size_t tap = 0; tap < taps_.size(); ++tap) {
            if (taps_[tap].vertices == std::uint64_t{0})
                results_[tap] = nothing_from(taps_[tap]);
            else
                waiting.push_back(tap);
        }
        while (!waiting.empty()) {
            std::vector<Strand> strands;
            for (const std::size_t tap : waiting) add_strands(tap, taps_[tap].columns, strands);
            record_or_split(strands);
            for (const std::size_t tap : waiting) weave(tap);
            recorded_.clear();
            std::erase_if(waiting, [this](std::size_t tap) { return !grow(tap); });
        }
        return std::move(results_);
    }

private:
    /// One refused output must not cost the others, so a batch that fails is tried in parts.
    void record_or_split(std::span<Strand> strands) {
        Diagnostics refusals;
        if (record_together(strands, refusals)) return;
        if (strands.size() > 1) {
            record_or_split(strands.first(strands.size() / 2));
            record_or_split(strands.subspan(strands.size() / 2));
        } else if (strands[0].columns.size() > 1) {
            std::vector<Strand> singles(strands[0].columns.size(), {.tap = strands[0].tap});
            for (std::size_t i = 0; i < singles.size(); ++i) singles[i].add(strands[0].columns[i]);
            record_or_split(singles);
        } else if (std::ranges::count(outputs_found_in_text, strands[0].columns[0].name) == 0) {
            results_[strands[0].tap].refusals.add(refusals);
        }
    }

    bool record_together(std::span<Strand> strands, Diagnostics& refusals) {
        Experiment experiment(subject_);
        std::size_t buffer = experiment.plan.buffers.size();
        for (const Strand& strand : strands) {
            std::optional<Draw> draw = recording_draw(strand, refusals);
            if (!draw) return false;
            draw->capture = experiment.plan.buffers.size();
            experiment.plan.buffers.push_back({.name = "inspected " + std::to_string(*draw->capture),
                                               .stride = strand.stride,
                                               .capacity = std::max<std::uint64_t>(room_[strand.tap], 1)});
            experiment.insert_before(taps_[strand.tap].draw, std::move(*draw));
        }
        experiment.keep_only_inserted();
        if (!experiment.run(api_, refusals)) return false;
        for (Strand& strand : strands) {
            strand.words = subject_.session.require(api_).read_buffer(buffer++);
            recorded_.push_back(std::move(strand));
        }
        return true;
    }

    std::optional<Draw> recording_draw(const Strand& strand, Diagnostics& refusals) {
        const Tap& tap = taps_[strand.tap];
        ProgramSource source = tap.source;
        for (const Column& column : strand.columns) {
            // NVIDIA's OpenGL records the whole array as eight distances, however many the shader has.
            if (api_ == Api::gl && column.name == "gl_ClipDistance")
                for (int i = 0; i < column.type.elements(); ++i)
                    source.captured.push_back(fmt::format("{}[{}]", column.name, i));
            else
                source.captured.push_back(column.name);
        }
        std::optional<Draw> draw = variants_.of(subject_.draw(tap.draw), source, refusals);
        if (!draw) return std::nullopt;

        const ProgramInterface& interface = draw->bindings.program->interface;
        if (interface.stages.size() == 1) run_on_points(*draw);
        draw->state = {.program_point_size = interface.writes_point_size,
                       .clip_planes = (1U << interface.clip_distances) - 1,
                       .discard = true};
        // A device with no depth clip control has z remapped in the shader, which is not what the user wrote.
        if (!draw->port) draw->port = Port{.bindings = draw->bindings, .conventions = {}};
        draw->port->conventions = draw->port->conventions.without(Convention::depth_range);
        return draw;
    }

    /// Joins a tap's strands into whole vertices.
    void weave(std::size_t tap) {
        Recording& result = results_[tap];
        Strand whole;
        whole.add(taps_[tap].columns.front());
        std::size_t vertices = 0;
        for (const Strand& strand : recorded_) {
            if (strand.tap != tap) continue;
            result.recorded = true;
            vertices = std::max(vertices, strand.words.size() / strand.stride);
            for (const Column& column : strand.columns)
                if (column.name != whole.columns.front().name) whole.add(column);
        }
        for (Strand& strand : recorded_)
            if (strand.tap == tap) copy_strand(strand, whole, vertices);

        for (const Column& column : taps_[tap].columns)
            if (column.type.words() > words_at_once)
                result.refusals.error(
                    "too-wide", {},
                    fmt::format("'{}' has more than {} components", column.name, words_at_once));
        const Primitive kind = taps_[tap].kind;
        result.primitives = {kind, corners_of(kind), whole.columns, whole.stride, std::move(whole.words)};
        result.complete = taps_[tap].vertices ? vertices >= *taps_[tap].vertices
                                              : vertices + corners_of(kind) <= room_[tap];
    }

    static void copy_strand(Strand& strand, Strand& whole, std::size_t vertices) {
        if (strand.columns.size() == whole.columns.size()) {
            whole.words = std::move(strand.words);
            return;
        }
        whole.words.resize(vertices * whole.stride);
        for (const Column& column : strand.columns) {
            const int offset = std::ranges::find(whole.columns, column.name, &Column::name)->offset;
            for (std::size_t vertex = 0; vertex < strand.words.size() / strand.stride; ++vertex)
                std::copy_n(&strand.words[vertex * strand.stride + column.offset], column.type.words(),
                            &whole.words[vertex * whole.stride + offset]);
        }
    }

    /// True where the tap must be recorded again, with more room.
    bool grow(std::size_t tap) {
        const Recording& result = results_[tap];
        if (!result.recorded || result.complete || taps_[tap].vertices || room_[tap] == taps_[tap].most)
            return false;
        room_[tap] = std::min(room_[tap] * room_growth, taps_[tap].most);
        results_[tap] = {};
        return true;
    }

    const Subject& subject_;
    Api api_;
    const std::vector<Tap>& taps_;
    Variants variants_;
    std::vector<Recording> results_;
    std::vector<std::uint64_t> room_;
    std::vector<Strand> recorded_;
};

void add_built_in_outputs(Stage stage, const Program& program, Strand& outputs) {
    const ProgramInterface& interface = program.interface;
    if (interface.last_vertex_stage()->stage != stage) return;
    if (interface.writes_point_size) outputs.add({"gl_PointSize"});
    if (interface.clip_distances > 0)
        outputs.add({"gl_ClipDistance", {.array_size = interface.clip_distances}});
    for (const char* const name : outputs_found_in_text)
        if (stage == Stage::geometry && mentions(program.source, stage, name))
            outputs.add({name, {Scalar::integer}});
}

}  // namespace

Tap tap_after(Stage stage, std::size_t draw, const Program& program, std::uint64_t most_words) {
    const ProgramInterface& interface = program.interface;
    Strand outputs;
    outputs.add({"gl_Position", {.rows = 4}});
    for (const Varying& output : interface.find(stage)->outputs)
        if (output.used) outputs.add({output.name, output.type});
    add_built_in_outputs(stage, program, outputs);
    return {.draw = draw,
            .source = recordable(program.source, stage),
            .kind = stage == Stage::geometry ? interface.geometry->output
                    : stage == Stage::vertex ? Primitive::points
                                             : *interface.tessellated,
            .columns = outputs.columns,
            .most = most_words / outputs.stride};
}

std::optional<std::uint64_t> points_in(const Draw& draw) {
    if (draw.count_from) return std::nullopt;
    if (!draw.restart || !draw.indices) return draw.count;
    return draw.count - std::count(draw.indices->begin(), draw.indices->begin() + draw.count, restart_index);
}

std::vector<Recording> record(const Subject& subject, Api api, const std::vector<Tap>& taps) {
    return TapRecorder(subject, api, taps).run();
}

}  // namespace gsplay::inspection
