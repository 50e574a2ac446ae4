#include "tools/inspect/logged.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "common/plan/primitives.hpp"

namespace gsplay::inspection {
namespace {

/// The inspected frame's plan with instrumented draws, which ends after the last of them.
class LoggedPlan {
public:
    /// `chosen` are indices in `requests`.
    LoggedPlan(const InspectedFrame& inspected, const std::vector<LogRequest>& requests,
               const std::vector<std::size_t>& chosen)
        : inspected_(inspected), plan_(std::make_shared<Plan>(*inspected.plan)) {
        std::map<std::size_t, std::vector<std::size_t>> by_draw;
        for (const std::size_t request : chosen) by_draw[requests[request].draw].push_back(request);
        // A vertex or a primitive depends on no other draw, unless it reads what one left.
        const bool alone = std::ranges::all_of(chosen, [&](std::size_t request) {
            const Instrumentation& how = requests[request].instrumentation;
            const bool one_invocation =
                how.use == Instrumentation::Use::steps || how.use == Instrumentation::Use::values;
            return one_invocation && !reads_earlier_work(inspected.draw(requests[request].draw));
        });
        earlier_frames_ = plan_->has_history && !alone ? inspected.input.index : 0;

        std::vector<Draw> originals = std::exchange(plan_->draws, {});
        for (Step& step : plan_->steps) {
            Pass* const pass = std::get_if<Pass>(&step);
            if (pass == nullptr) continue;
            for (const std::size_t index : std::exchange(pass->draws, {})) {
                const auto logged = by_draw.find(index);
                if (logged != by_draw.end())
                    for (const std::size_t request : logged->second) {
                        places[request] = plan_->draws.size();
                        add(*pass,
                            instrumented(originals[index], requests[request],
                                         request == logged->second.back()),
                            {index, Runs::last_frame});
                    }
                const bool in_last = !alone && logged == by_draw.end() && index < by_draw.rbegin()->first;
                if (in_last || earlier_frames_ > 0)
                    add(*pass, std::move(originals[index]),
                        {index, in_last ? Runs::always : Runs::earlier_frames});
            }
        }
    }

    std::map<std::size_t, std::size_t> places;  ///< Of each request, in the new plan's draws.

    bool load(Diagnostics& refusals) const {
        return inspected_.session.require(Api::vk).load(plan_, inspected_.conventions, refusals);
    }

    FrameStats draw(bool count_samples) const {
        Renderer& renderer = inspected_.session.require(Api::vk);
        inspected_.note_progress();
        for (int index = 0; index < earlier_frames_; ++index)
            renderer.draw(frame_at(index, Runs::earlier_frames), {});
        renderer.draw(frame_at(inspected_.input.index, Runs::last_frame), {.count_samples = count_samples});
        return renderer.finish();
    }

private:
    enum class Runs { earlier_frames, last_frame, always };
    struct Source {
        std::size_t draw = 0;
        Runs runs = Runs::always;
    };

    void add(Pass& pass, Draw draw, Source source) {
        pass.draws.push_back(plan_->draws.size());
        plan_->draws.push_back(std::move(draw));
        sources_.push_back(source);
    }

    /// Only one of the copies of a draw may capture vertices.
    Draw instrumented(Draw draw, const LogRequest& request, bool captures) {
        std::shared_ptr<const Program>& program = (draw.port ? draw.port->bindings : draw.bindings).program;
        ProgramCopies& copies = programs_[program.get()];
        const std::pair kind(request.instrumentation, captures || !draw.capture);
        auto copy = std::ranges::find(copies, kind, &ProgramCopies::value_type::first);
        if (copy == copies.end()) {
            Program changed = *program;
            changed.source.instrumentation = request.instrumentation;
            if (!kind.second) changed.source.captured.clear();
            copy = copies.insert(copy, {kind, std::make_shared<const Program>(std::move(changed))});
        }
        program = copy->second;
        if (!captures) draw.capture.reset();
        if (request.adjust) request.adjust(draw);
        return draw;
    }

    [[nodiscard]] Frame frame_at(int index, Runs which) const {
        Frame frame = frame_of(inspected_, index);
        std::vector<bool> culled;
        culled.reserve(sources_.size());
        for (const Source& source : sources_)
            culled.push_back(source.runs == Runs::last_frame
                                 ? which != Runs::last_frame
                                 : frame.culled[source.draw] ||
                                       (source.runs != Runs::always && source.runs != which));
        frame.culled = std::move(culled);
        return frame;
    }

    using ProgramCopies =
        std::vector<std::pair<std::pair<Instrumentation, bool>, std::shared_ptr<const Program>>>;

    const InspectedFrame& inspected_;
    std::shared_ptr<Plan> plan_;
    int earlier_frames_ = 0;
    std::vector<Source> sources_;  ///< Of each draw of the new plan.
    std::map<const Program*, ProgramCopies> programs_;
};

/// Takes out the requests of each program that the renderer refuses, and gives their logs the reason.
void leave_out_refused(const InspectedFrame& inspected, const std::vector<LogRequest>& requests,
                       std::vector<std::size_t>& chosen, std::vector<DrawLog>& logs) {
    std::map<const Program*, std::vector<std::size_t>> by_program;
    for (const std::size_t request : chosen)
        by_program[inspected.draw(requests[request].draw).vulkan_bindings().program.get()].push_back(request);
    for (const auto& [program, group] : by_program) {
        Diagnostics refusals;
        if (LoggedPlan(inspected, requests, group).load(refusals)) continue;
        for (const std::size_t request : group) logs[request].refusals = refusals;
    }
    std::erase_if(chosen, [&](std::size_t request) { return logs[request].refusals.failed(); });
}

}  // namespace

std::vector<DrawLog> run_logged(const InspectedFrame& inspected, const std::vector<LogRequest>& requests,
                                bool count_samples) {
    std::ignore = inspected.session.require(Api::vk);
    const vulkan::Renderer& renderer = *inspected.session.vk();
    std::vector<DrawLog> logs(requests.size());
    const std::vector<bool> culled = frame_of(inspected, inspected.input.index).culled;
    std::vector<std::size_t> chosen;
    for (std::size_t request = 0; request < requests.size(); ++request)
        if (requests[request].even_if_culled || !culled.at(requests[request].draw)) chosen.push_back(request);
    if (chosen.empty()) return logs;

    std::optional<LoggedPlan> plan(std::in_place, inspected, requests, chosen);
    if (Diagnostics first_try; !plan->load(first_try)) {
        leave_out_refused(inspected, requests, chosen, logs);
        if (chosen.empty()) return logs;
        if (Diagnostics refusals; !plan.emplace(inspected, requests, chosen).load(refusals)) {
            for (const std::size_t request : chosen) logs[request].refusals = refusals;
            return logs;
        }
    }
    for (const auto& [request, place] : plan->places)
        if (const vulkan::Log log = renderer.log(place); requests[request].prepare)
            requests[request].prepare(*log.layout, log.words);
    const FrameStats stats = plan->draw(count_samples);
    for (const auto& [request, place] : plan->places) {
        const vulkan::Log log = renderer.log(place);
        const std::size_t end = std::size_t{log.layout->records} + log.words[0];
        const auto filled = log.words.first(std::min(end, log.words.size()));
        logs[request] = {log.layout,
                         {filled.begin(), filled.end()},
                         end > filled.size(),
                         count_samples ? stats.samples.at(place) : 0};
    }
    return logs;
}

int row_from_top(const InspectedFrame& inspected, std::size_t draw, int y) {
    if (!conventions_of(inspected.draw(draw), inspected.conventions).has(Convention::row_order)) return y;
    return first_attachment(*inspected.plan, pass_of(*inspected.plan, draw)).shape.height - 1 - y;
}

std::uint64_t primitives_of_instance(const InspectedFrame& inspected, std::size_t index) {
    const Draw draw = with_port_call(inspected.draw(index));
    const Primitive primitive = assembled_primitive(draw.topology);
    const std::size_t corners =
        primitive == Primitive::patches ? draw.patch_vertices : vertices_of(primitive);
    if (draw.count_from) return inspected.plan->buffers.at(*draw.count_from).capacity / corners;
    return draw.topology == list_topology(draw.topology) && !draw.restart
               ? draw.count / corners
               : list_indices(draw).size() / corners;
}

std::uint64_t input_number(const InspectedFrame& inspected, std::size_t draw, std::uint32_t instance,
                           std::uint32_t primitive) {
    return primitive + (instance == 0 ? 0 : instance * primitives_of_instance(inspected, draw));
}

}  // namespace gsplay::inspection
