#include "tools/inspect/recorder.hpp"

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
constexpr std::array outputs_found_in_text{"gl_Layer", "gl_ViewportIndex", "gl_PrimitiveID"};

/// The columns of a request that one draw records.
struct ColumnGroup {
    std::size_t request = 0;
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
void add_groups(std::size_t request, const std::vector<Column>& columns, std::vector<ColumnGroup>& groups) {
    bool open = false;
    for (const Column& column : columns) {
        if (column.type.words() > words_at_once) continue;
        const bool doubles = column.type.scalar == Scalar::real64;
        if (!open || doubles || groups.back().stride + column.type.words() > words_at_once)
            groups.push_back({.request = request});
        groups.back().add(column);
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
Recording nothing_from(const CaptureRequest& request) {
    const int stride = request.columns.back().offset + request.columns.back().type.words();
    return {.primitives = {request.kind, corners_of(request.kind), request.columns, stride},
            .recorded = true,
            .complete = true};
}

class Recorder {
public:
    Recorder(const InspectedFrame& inspected, Api api, const std::vector<CaptureRequest>& requests)
        : inspected_(inspected),
          api_(api),
          requests_(requests),
          variants_(inspected.session, api),
          results_(requests.size()) {
        for (const CaptureRequest& request : requests)
            room_.push_back(std::min(request.vertices.value_or(first_room), request.most));
    }

    std::vector<Recording> run() {
        std::vector<std::size_t> waiting;
        for (std::size_t request = 0; request < requests_.size(); ++request) {
            if (requests_[request].vertices == std::uint64_t{0})
                results_[request] = nothing_from(requests_[request]);
            else
                waiting.push_back(request);
        }
        while (!waiting.empty()) {
            std::vector<ColumnGroup> groups;
            for (const std::size_t request : waiting) add_groups(request, requests_[request].columns, groups);
            record_or_split(groups);
            for (const std::size_t request : waiting) join_groups(request);
            recorded_.clear();
            std::erase_if(waiting, [this](std::size_t request) { return !grow(request); });
        }
        return std::move(results_);
    }

private:
    /// One refused output must not cost the others, so a batch that fails is tried in parts.
    void record_or_split(std::span<ColumnGroup> groups) {
        Diagnostics refusals;
        if (record_together(groups, refusals)) return;
        if (groups.size() > 1) {
            record_or_split(groups.first(groups.size() / 2));
            record_or_split(groups.subspan(groups.size() / 2));
        } else if (groups[0].columns.size() > 1) {
            std::vector<ColumnGroup> singles(groups[0].columns.size(), {.request = groups[0].request});
            for (std::size_t i = 0; i < singles.size(); ++i) singles[i].add(groups[0].columns[i]);
            record_or_split(singles);
        } else if (std::ranges::count(outputs_found_in_text, groups[0].columns[0].name) == 0) {
            results_[groups[0].request].refusals.add(refusals);
        }
    }

    bool record_together(std::span<ColumnGroup> groups, Diagnostics& refusals) {
        Experiment experiment(inspected_);
        std::size_t buffer = experiment.plan.buffers.size();
        for (const ColumnGroup& group : groups) {
            std::optional<Draw> draw = recording_draw(group, refusals);
            if (!draw) return false;
            draw->capture = experiment.plan.buffers.size();
            experiment.plan.buffers.push_back({.name = "inspected " + std::to_string(*draw->capture),
                                               .stride = group.stride,
                                               .capacity = std::max<std::uint64_t>(room_[group.request], 1)});
            experiment.insert_before(requests_[group.request].draw, std::move(*draw));
        }
        experiment.keep_only_inserted();
        if (!experiment.run(api_, refusals)) return false;
        for (ColumnGroup& group : groups) {
            group.words = inspected_.session.require(api_).read_buffer(buffer++);
            recorded_.push_back(std::move(group));
        }
        return true;
    }

    std::optional<Draw> recording_draw(const ColumnGroup& group, Diagnostics& refusals) {
        const CaptureRequest& request = requests_[group.request];
        ProgramSource source = request.source;
        for (const Column& column : group.columns) {
            // NVIDIA's OpenGL records the whole array as eight distances, however many the shader has.
            if (api_ == Api::gl && column.name == "gl_ClipDistance")
                for (int i = 0; i < column.type.elements(); ++i)
                    source.captured.push_back(fmt::format("{}[{}]", column.name, i));
            else
                source.captured.push_back(column.name);
        }
        std::optional<Draw> draw = variants_.of(inspected_.draw(request.draw), source, refusals);
        if (!draw) return std::nullopt;

        const ProgramInterface& interface = draw->bindings.program->interface;
        if (interface.stages.size() == 1) run_on_points(*draw);
        draw->state = {.program_point_size = interface.writes_point_size,
                       .clip_planes = (1U << interface.clip_distances) - 1,
                       .discard = true};
        // A device with no depth clip control has z remapped in the shader, which is not what the user wrote.
        if (!draw->port) draw->port = Port{.bindings = draw->bindings, .conventions = {}};
        draw->port->views = 0;
        draw->port->conventions = draw->port->conventions.without(Convention::depth_range);
        return draw;
    }

    /// Joins a request's groups into whole vertices.
    void join_groups(std::size_t request) {
        Recording& result = results_[request];
        ColumnGroup whole;
        whole.add(requests_[request].columns.front());
        std::size_t vertices = 0;
        for (const ColumnGroup& group : recorded_) {
            if (group.request != request) continue;
            result.recorded = true;
            vertices = std::max(vertices, group.words.size() / group.stride);
            for (const Column& column : group.columns)
                if (column.name != whole.columns.front().name) whole.add(column);
        }
        for (ColumnGroup& group : recorded_)
            if (group.request == request) copy_group(group, whole, vertices);

        for (const Column& column : requests_[request].columns)
            if (column.type.words() > words_at_once)
                result.refusals.error(
                    "too-wide", {},
                    fmt::format("'{}' has more than {} components", column.name, words_at_once));
        const Primitive kind = requests_[request].kind;
        result.primitives = {kind, corners_of(kind), whole.columns, whole.stride, std::move(whole.words)};
        result.complete = requests_[request].vertices ? vertices >= *requests_[request].vertices
                                                      : vertices + corners_of(kind) <= room_[request];
    }

    static void copy_group(ColumnGroup& group, ColumnGroup& whole, std::size_t vertices) {
        if (group.columns.size() == whole.columns.size()) {
            whole.words = std::move(group.words);
            return;
        }
        whole.words.resize(vertices * whole.stride);
        for (const Column& column : group.columns) {
            const int offset = std::ranges::find(whole.columns, column.name, &Column::name)->offset;
            for (std::size_t vertex = 0; vertex < group.words.size() / group.stride; ++vertex)
                std::copy_n(&group.words[vertex * group.stride + column.offset], column.type.words(),
                            &whole.words[vertex * whole.stride + offset]);
        }
    }

    /// True where the request must be recorded again, with more room.
    bool grow(std::size_t request) {
        const Recording& result = results_[request];
        if (!result.recorded || result.complete || requests_[request].vertices ||
            room_[request] == requests_[request].most)
            return false;
        room_[request] = std::min(room_[request] * room_growth, requests_[request].most);
        results_[request] = {};
        return true;
    }

    const InspectedFrame& inspected_;
    Api api_;
    const std::vector<CaptureRequest>& requests_;
    Variants variants_;
    std::vector<Recording> results_;
    std::vector<std::uint64_t> room_;
    std::vector<ColumnGroup> recorded_;
};

void add_built_in_outputs(Stage stage, const Program& program, ColumnGroup& outputs) {
    const ProgramInterface& interface = program.interface;
    if (interface.last_vertex_stage()->stage != stage) return;
    if (interface.writes_point_size) outputs.add({"gl_PointSize"});
    if (interface.clip_distances > 0)
        outputs.add({"gl_ClipDistance", {.array_size = interface.clip_distances}});
    for (const char* const name : outputs_found_in_text)
        if ((stage == Stage::geometry || program.source.ported) && mentions(program.source, stage, name))
            outputs.add({name, {Scalar::integer}});
}

}  // namespace

CaptureRequest request_after(Stage stage, std::size_t draw, const Program& program,
                             std::uint64_t most_words) {
    const ProgramInterface& interface = program.interface;
    if (interface.find(Stage::mesh) != nullptr)
        refuse("unsupported", {program.source.shaders[0].file},
               "Vulkan cannot record what a mesh shader puts out");
    ColumnGroup outputs;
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

std::vector<Recording> record(const InspectedFrame& inspected, Api api,
                              const std::vector<CaptureRequest>& requests) {
    return Recorder(inspected, api, requests).run();
}

}  // namespace gsplay::inspection
