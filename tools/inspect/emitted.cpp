#include "tools/inspect/emitted.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <sstream>
#include <utility>

#include "common/plan/primitives.hpp"
#include "tools/inspect/emit_counts.hpp"
#include "tools/inspect/instrument.hpp"
#include "tools/inspect/visibility.hpp"

namespace gsplay::inspection {
namespace {

/// How much of a draw's output is looked through for notices, and the most that is ever held to list it.
constexpr std::uint64_t surveyed_words = std::uint64_t{16} << 20;
constexpr std::uint64_t most_held_words = std::uint64_t{96} << 20;
constexpr std::size_t most_draws_at_once = 128;

/// For one instance, the corners of each primitive as places among the points of a vertex request.
std::vector<std::uint32_t> corner_places(const Draw& draw, std::uint64_t points) {
    Draw numbered{.topology = draw.topology, .count = static_cast<std::uint32_t>(points)};
    if (draw.restart && draw.indices) {
        std::vector<std::uint32_t> places(draw.indices->begin(), draw.indices->begin() + draw.count);
        std::uint32_t next = 0;
        for (std::uint32_t& place : places) place = place == restart_index ? place : next++;
        numbered.count = draw.count;
        numbered.indices = std::make_shared<const std::vector<std::uint32_t>>(std::move(places));
        numbered.restart = true;
    }
    return list_indices(numbered);
}

/// The primitives from `first` on, up to `count` of them.
Primitives slice(const Primitives& all, std::uint64_t first, std::uint64_t count) {
    first = std::min<std::uint64_t>(first, all.size());
    count = std::min<std::uint64_t>(count, all.size() - first);
    const std::size_t size = static_cast<std::size_t>(all.corners) * all.stride;
    const std::uint32_t* const start = all.words.data() + first * size;
    return {all.kind, all.corners, all.columns, all.stride, {start, start + count * size}};
}

bool has_whole_patch(const Draw& draw) {
    return draw.instances > 0 && std::cmp_greater_equal(points_in(draw).value_or(0), draw.patch_vertices);
}

/// The last line of the control shader that names the outer levels.
std::optional<Location> outer_levels_where(const ProgramSource& source) {
    std::optional<Location> where;
    for (const ShaderSource& shader : source.shaders) {
        if (shader.stage != Stage::tess_control) continue;
        std::istringstream lines(shader.text);
        int number = 1;
        for (std::string line; std::getline(lines, line); ++number)
            if (line.find("gl_TessLevelOuter") < line.find("//")) where = shader.locate(number);
    }
    return where;
}

Draw draw_in_view(Api api, const Draw& whole, std::optional<std::uint32_t> view) {
    Draw draw = draw_on(api, whole);
    if (!view) return draw;
    Program program = *draw.vulkan_bindings().program;
    program.source.view = view;
    draw.port->bindings.program = std::make_shared<const Program>(std::move(program));
    return draw;
}

/// What the views of a multiview draw put out, input by input, with each one's layer as `gl_Layer`.
EmittedDraw joined_views(const std::vector<EmittedDraw>& views) {
    EmittedDraw all = views.front();
    Primitives& list = all.outputs;
    list.columns.push_back({"gl_Layer", {Scalar::integer}, list.stride++});
    list.words.clear();
    all.made_by.clear();
    all.primitives_out = 0;
    std::vector<std::array<std::uint64_t, 3>> order;
    for (std::size_t view = 0; view < views.size(); ++view) {
        all.primitives_out += views[view].primitives_out;
        all.cut = all.cut || views[view].cut;
        for (std::size_t i = 0; i < views[view].outputs.size(); ++i)
            order.push_back({views[view].grouped ? views[view].made_by[i] : 0, view, i});
    }
    std::ranges::sort(order);
    for (const auto& [input, view, primitive] : order) {
        const Primitives& from = views[view].outputs;
        if (all.grouped) all.made_by.push_back(input);
        for (int corner = 0; corner < from.corners; ++corner) {
            const std::uint32_t* const vertex =
                &from.words[(primitive * from.corners + corner) * from.stride];
            list.words.insert(list.words.end(), vertex, vertex + from.stride);
            list.words.push_back(static_cast<std::uint32_t>(view));
        }
    }
    // That one view sees nothing is no fault.
    all.notices = {};
    for (const Diagnostic& notice : views.front().notices.all())
        if (std::ranges::all_of(views, [&](const EmittedDraw& view) { return view.notices.has(notice.id); }))
            all.notices.add(notice);
    return all;
}

/// Captures one draw in two rounds of requests, which it shares with other draws: one counts, and one
/// records.
class DrawCapture {
public:
    DrawCapture(const InspectedFrame& inspected, Api api, std::size_t index, const EmittedOptions& options,
                std::optional<std::uint32_t> view = {})
        : draw_(draw_in_view(api, inspected.draw(index), view)),
          program_(*bindings_on(api, draw_).program),
          geometry_(program_.interface.geometry),
          options_(options),
          space_(clip_space_of(api, draw_, inspected.conventions)),
          result_{.draw = index, .has_geometry_stage = geometry_.has_value()} {
        if (const auto points = points_in(draw_); points && !program_.interface.tessellated)
            know_points(*points);
    }

    void add_counting_requests(std::vector<CaptureRequest>& requests) {
        if (!geometry_) return;
        if (std::optional<CaptureRequest> request = counting_request(result_.draw, program_, input_count()))
            counting_request_ = add(requests, std::move(*request));
    }

    void take_counts(const std::vector<Recording>& recordings) {
        if (counting_request_ && recordings[*counting_request_].recorded)
            counts_ = read_emit_counts(recordings[*counting_request_], *geometry_);
    }

    void add_recording_requests(std::vector<CaptureRequest>& requests) {
        if (!geometry_ || options_.inputs || (!counts_ && !input_count()))
            feed_request_ = add(requests, feed_request());
        if (!geometry_) return;
        CaptureRequest request =
            request_holding(Stage::geometry, options_.primitive ? 0 : options_.max_vertices);
        const int corners = corners_of(request.kind);
        if (counts_ && counts_->complete) request.vertices = counts_->outputs() * corners;
        if (chosen_end() * corners > request.most && input_count())
            chosen_request_ = add(requests, chosen_request());
        output_request_ = add(requests, std::move(request));
    }

    EmittedDraw finish(std::vector<Recording>& recordings) {
        Recording& recording = recordings[output_request_ ? *output_request_ : *feed_request_];
        counts_are_partial_ = counts_ ? !counts_->complete : !recording.complete && (geometry_ || !points_);
        Primitives fed;
        if (feed_request_) fed = assembled(recordings[*feed_request_]);
        if (!feed_request_ || counts_)
            result_.primitives_in = input_count().value_or(counts_ ? counts_->inputs() : 0);
        if (options_.inputs) {
            result_.first_input = options_.primitive.value_or(0);
            result_.inputs = slice(fed, result_.first_input, options_.primitive ? 1 : room_for(fed));
        }

        result_.outputs = std::move(geometry_ ? recording.primitives : fed);
        result_.primitives_out = !geometry_ ? result_.primitives_in
                                 : counts_  ? counts_->outputs()
                                            : result_.outputs.size();
        result_.grouped = !geometry_ || counts_ || (recording.complete && result_.primitives_out == 0);
        fill_made_by(0, result_.outputs.size());
        add_notices(recording);
        list_outputs(chosen_request_ ? &recordings[*chosen_request_] : nullptr);
        result_.captured = recording.recorded;
        result_.cut = result_.cut || counts_are_partial_;
        return std::move(result_);
    }

private:
    static std::size_t add(std::vector<CaptureRequest>& requests, CaptureRequest request) {
        requests.push_back(std::move(request));
        return requests.size() - 1;
    }

    void know_points(std::uint64_t points) {
        points_ = points;
        places_ = corner_places(draw_, points);
    }

    [[nodiscard]] std::uint64_t inputs_per_instance() const {
        return places_.size() / corners_of(assembled_primitive(draw_.topology));
    }

    /// None where only the device can tell.
    [[nodiscard]] std::optional<std::uint64_t> input_count() const {
        return points_ ? std::optional(inputs_per_instance() * draw_.instances) : std::nullopt;
    }

    [[nodiscard]] std::uint64_t room_for(const Primitives& list) const {
        return std::max<std::uint64_t>(options_.max_vertices / list.corners, 1);
    }

    /// Where the primitives that the chosen input made end in the output. 0 where none is chosen.
    [[nodiscard]] std::uint64_t chosen_end() const {
        return options_.primitive && counts_ && *options_.primitive < counts_->inputs()
                   ? counts_->starts[*options_.primitive + 1]
                   : 0;
    }

    [[nodiscard]] CaptureRequest request_holding(Stage stage, std::uint64_t vertices) const {
        CaptureRequest request = request_after(stage, result_.draw, program_, surveyed_words);
        request.most = std::clamp(vertices, request.most, request.most * (most_held_words / surveyed_words));
        return request;
    }

    /// What feeds the geometry stage, or the rasteriser where there is none.
    [[nodiscard]] CaptureRequest feed_request() const {
        const std::uint64_t wanted =
            options_.primitive ? (*options_.primitive + 1) * 6 : options_.max_vertices;
        if (program_.interface.tessellated) return request_holding(Stage::tess_evaluation, wanted);
        CaptureRequest request = request_holding(Stage::vertex, wanted);
        if (points_) request.vertices = *points_ * draw_.instances;
        return request;
    }

    /// Runs only the chosen input primitive, and its like in other instances, where the whole is too large.
    [[nodiscard]] CaptureRequest chosen_request() const {
        CaptureRequest request = request_after(Stage::geometry, result_.draw, program_, most_held_words);
        request.source =
            recordable(program_.source, Stage::geometry, *options_.primitive % inputs_per_instance());
        request.vertices = made_by_like_inputs(*options_.primitive + 1) * corners_of(request.kind);
        return request;
    }

    [[nodiscard]] std::uint64_t made_by_like_inputs(std::uint64_t before) const {
        std::uint64_t made = 0;
        const std::uint64_t step = inputs_per_instance();
        for (std::uint64_t input = *options_.primitive % step; input < before; input += step)
            made += counts_->starts[input + 1] - counts_->starts[input];
        return made;
    }

    /// Makes primitives of the feed, and counts them. Adjacent vertices reach only a geometry stage.
    Primitives assembled(Recording& feed) {
        if (program_.interface.tessellated) {
            result_.primitives_in = feed.primitives.size();
            return std::move(feed.primitives);
        }
        const Primitives& points = feed.primitives;
        if (!points_) know_points(points.vertices() / std::max(draw_.instances, 1U));
        result_.primitives_in = *input_count();

        const Primitive kind = assembled_primitive(draw_.topology);
        std::vector<int> kept(corners_of(kind));
        std::iota(kept.begin(), kept.end(), 0);
        Primitives list{kind, 0, points.columns, points.stride};
        if (!geometry_ && kind == Primitive::lines_adjacency) kept = {1, 2}, list.kind = Primitive::lines;
        if (!geometry_ && kind == Primitive::triangles_adjacency)
            kept = {0, 2, 4}, list.kind = Primitive::triangles;
        list.corners = corners_of(list.kind);
        for (std::uint64_t input = 0; input < result_.primitives_in; ++input) {
            const std::uint32_t* const places = &places_[input % inputs_per_instance() * corners_of(kind)];
            const std::uint64_t base = input / inputs_per_instance() * *points_;
            if (base + *std::max_element(places, places + corners_of(kind)) >= points.vertices()) break;
            for (const int corner : kept) {
                const std::uint32_t* const vertex = &points.words[(base + places[corner]) * points.stride];
                list.words.insert(list.words.end(), vertex, vertex + points.stride);
            }
        }
        return list;
    }

    void fill_made_by(std::uint64_t first, std::uint64_t count) {
        result_.made_by.clear();
        if (geometry_ && !counts_) return;
        for (std::uint64_t output = first; output < first + count; ++output)
            result_.made_by.push_back(geometry_ ? std::ranges::upper_bound(counts_->starts, output) -
                                                      counts_->starts.begin() - 1
                                                : output);
    }

    void add_notices(const Recording& recording) {
        Diagnostics& notices = result_.notices;
        const std::string& name = draw_.name;
        for (const Diagnostic& refusal : recording.refusals.all())
            notices.warning(
                "not-captured", draw_.where,
                fmt::format("{}: {} not be captured: {}", name,
                            recording.recorded ? "an output could" : "its vertices could", refusal.cause));
        if (!recording.recorded) return;
        if (counts_are_partial_)
            notices.warning("not-captured", draw_.where,
                            name + ": it is too large to capture whole, and the counts cover only its start");
        if (counts_) add_emit_notices(*counts_, draw_, *geometry_, notices);
        if (result_.primitives_in == 0 && program_.interface.tessellated && has_whole_patch(draw_)) {
            notices.warning(
                "nothing-emitted", outer_levels_where(program_.source).value_or(draw_.where),
                name + ": tessellation discards every patch, for an outer level that is not above 0",
                "give each gl_TessLevelOuter that the patch uses a value of 1 or more");
        } else if (result_.primitives_in == 0) {
            notices.warning("nothing-emitted", draw_.where,
                            fmt::format("{}: its vertices make no whole {}", name,
                                        noun_for(assembled_primitive(draw_.topology))),
                            "check the topology and the number of vertices, indices and instances");
        } else if (geometry_ && geometry_->max_vertices < corners_of(geometry_->output)) {
            notices.warning("short-strip", geometry_->output_where,
                            fmt::format("{}: with max_vertices = {} every strip is too short to draw", name,
                                        geometry_->max_vertices),
                            fmt::format("raise max_vertices to at least {}", corners_of(geometry_->output)));
        } else if (!counts_ && result_.primitives_out == 0) {
            notices.warning("nothing-emitted", draw_.where,
                            name + ": the geometry shader makes no primitive");
        }
        add_visibility_notices(draw_, program_.interface, space_, result_);
    }

    /// Narrows the outputs to those that were asked for.
    void list_outputs(const Recording* chosen) {
        std::uint64_t first = 0;
        std::uint64_t count = result_.primitives_out;
        if (const std::optional<std::uint64_t> input = options_.primitive) {
            const bool known = *input < (counts_ ? counts_->inputs() : geometry_ ? 0 : result_.primitives_in);
            first = known && counts_ ? counts_->starts[*input] : *input;
            count = !known ? 0 : counts_ ? chosen_end() - first : 1;
        }
        const std::uint64_t listed = std::min(count, room_for(result_.outputs));
        if (chosen != nullptr)
            result_.outputs = slice(chosen->primitives, made_by_like_inputs(*options_.primitive), listed);
        else if (first > 0 || listed < result_.outputs.size())
            result_.outputs = slice(result_.outputs, first, listed);
        fill_made_by(first, result_.outputs.size());
        result_.cut = result_.outputs.size() < count;
    }

    Draw draw_;
    const Program& program_;
    const std::optional<GeometryLayout>& geometry_;
    const EmittedOptions& options_;
    ClipSpace space_;
    EmittedDraw result_;
    std::optional<std::uint64_t> points_;  ///< That the vertex stage runs on for each instance.
    std::vector<std::uint32_t> places_;
    std::optional<EmitCounts> counts_;
    bool counts_are_partial_ = false;
    std::optional<std::size_t> counting_request_, feed_request_, output_request_, chosen_request_;
};

void capture_together(const InspectedFrame& inspected, Api api, std::vector<DrawCapture>& captures,
                      std::vector<EmittedDraw>& results) {
    std::vector<CaptureRequest> requests;
    for (DrawCapture& capture : captures) capture.add_counting_requests(requests);
    std::vector<Recording> recordings = record(inspected, api, requests);
    for (DrawCapture& capture : captures) capture.take_counts(recordings);

    requests.clear();
    for (DrawCapture& capture : captures) capture.add_recording_requests(requests);
    recordings = record(inspected, api, requests);
    for (DrawCapture& capture : captures) results.push_back(capture.finish(recordings));
    captures.clear();
}

EmittedDraw capture_views(const InspectedFrame& inspected, std::size_t draw, const EmittedOptions& options) {
    std::vector<DrawCapture> captures;
    for (std::uint32_t view = 0; view < inspected.draw(draw).port->views; ++view)
        captures.emplace_back(inspected, Api::vk, draw, options, view);
    std::vector<EmittedDraw> views;
    capture_together(inspected, Api::vk, captures, views);
    return joined_views(views);
}

/// Roughly how many words a draw puts out, to keep large ones apart.
double weight_of(const Draw& draw) {
    const std::optional<GeometryLayout>& geometry = draw.bindings.program->interface.geometry;
    return 16.0 * draw.count * draw.instances *
           (geometry ? geometry->max_vertices * geometry->invocations : 1);
}

}  // namespace

std::vector<EmittedDraw> capture_emitted(Session& session, Api api, const std::shared_ptr<const Plan>& plan,
                                         const FrameInput& input, const EmittedOptions& options) {
    const InspectedFrame inspected{session, plan, input, options.conventions};
    std::vector<EmittedDraw> results;
    std::vector<DrawCapture> captures;
    double weight = 0;
    for (std::size_t draw = 0; draw < plan->draws.size(); ++draw) {
        if (options.draw && (draw < *options.draw || draw > *options.draw + options.more_draws)) continue;
        if (plan->draws[draw].built_in) continue;
        if (api == Api::vk && plan->draws[draw].port && plan->draws[draw].port->views > 0) {
            capture_together(inspected, api, captures, results);
            results.push_back(capture_views(inspected, draw, options));
            continue;
        }
        captures.emplace_back(inspected, api, draw, options);
        weight += weight_of(draw_on(api, plan->draws[draw]));
        if (weight < surveyed_words && captures.size() < most_draws_at_once) continue;
        capture_together(inspected, api, captures, results);
        weight = 0;
    }
    capture_together(inspected, api, captures, results);
    inspected.restore();
    return results;
}

}  // namespace gsplay::inspection
