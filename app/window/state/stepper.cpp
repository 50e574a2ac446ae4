#include "app/window/state/stepper.hpp"

#include <algorithm>
#include <utility>

#include "common/plan/primitives.hpp"

namespace gsplay::window {
namespace {

void note_set(std::vector<Moment::Variable>& variables, const inspection::TracedValue& value,
              std::size_t step) {
    const auto known = std::ranges::find_if(
        variables, [&](const Moment::Variable& variable) { return variable.value->name == value.name; });
    if (known != variables.end())
        *known = {&value, step};
    else
        variables.push_back({&value, step});
}

}  // namespace

inspection::TraceRequest request_for(const Plan& plan, const Subject& subject) {
    inspection::TraceRequest request{.stage = subject.stage,
                                     .draws = {subject.draw},
                                     .primitive = subject.primitive,
                                     .invocation = subject.invocation,
                                     .pixel = subject.pixel,
                                     .layer = subject.layer,
                                     .hit = subject.hit};
    if (subject.stage == Stage::fragment) request.draws = subject.draws;
    if (subject.stage != Stage::vertex) return request;
    if (subject.vertex) {
        request.vertex = subject.vertex->x;
        request.instance = subject.vertex->y;
        return request;
    }

    const Draw draw = with_port_call(plan.draws[subject.draw]);
    const std::uint64_t corners = vertices_of(assembled_primitive(draw.topology));
    const std::uint64_t place = subject.primitive * corners + subject.corner;
    const std::vector<std::uint32_t> ids =
        draw.count_from ? std::vector<std::uint32_t>() : list_indices(draw);
    request.vertex = ids.empty() ? static_cast<std::uint32_t>(place) : ids[place % ids.size()];
    request.instance = ids.empty() ? 0 : static_cast<std::uint32_t>(place / ids.size());
    return request;
}

std::vector<StripVertex> strips_of(const inspection::Trace& trace) {
    std::vector<StripVertex> vertices;
    int place = 0;
    for (std::size_t at = 0; at < trace.steps.size(); ++at) {
        const inspection::TraceStep& step = trace.steps[at];
        if (step.emits) vertices.push_back({step.emits->position, at, place++, step.emits->dropped});
        if (step.emits)
            for (const inspection::TracedValue& value : step.emits->values)
                if (value.name == "gl_ViewportIndex") vertices.back().viewport = value.values.front();
        if (step.ends_primitive) place = 0;
    }
    return vertices;
}

Moment moment_of(const inspection::Trace& trace, std::size_t step) {
    Moment moment;
    std::vector<std::vector<Moment::Variable>> frames;
    for (std::size_t at = 0; at <= step && at < trace.steps.size(); ++at) {
        const inspection::TraceStep& now = trace.steps[at];
        const inspection::TraceStep* before = at > 0 ? &trace.steps[at - 1] : nullptr;
        if (before && now.depth > before->depth)
            std::erase_if(moment.last_runs, [&](const auto& run) {
                return trace.steps[run.second.front()].function == now.function;
            });
        frames.resize(now.depth + 1);
        moment.calls.resize(now.depth + 1);
        moment.calls.back() = now.function;
        for (const inspection::TracedValue& value : now.sets)
            note_set(value.global ? moment.globals : frames.back(), value, at);
        moment.emitted += now.emits ? 1 : 0;

        // A line goes on after a call that it made.
        std::vector<std::size_t>& run = moment.last_runs[{now.where.file, now.where.line}];
        if (!run.empty() && trace.steps[run.back()].calls.empty()) run.clear();
        run.push_back(at);
    }
    if (!frames.empty()) moment.locals = std::move(frames.back());
    return moment;
}

void Stepper::begin(Subject chosen) {
    end();
    subject = std::move(chosen);
    is_new_ = true;
}

void Stepper::end() {
    *this = {};
}

void Stepper::outdate() {
    traced_for_.reset();
    moment_ = {};
    trace_.reset();
    strips_.clear();
    lines_run_.clear();
    failure_.clear();
}

bool Stepper::is_current(const Plan& plan, const FrameInput& input) const {
    return traced_for_ && is_same_frame(plan, *traced_for_, input);
}

bool Stepper::run(Session& session, const std::shared_ptr<const Plan>& plan, const FrameInput& input,
                  Conventions conventions) {
    if (!subject) return false;
    outdate();
    traced_for_ = input;
    const inspection::InspectedFrame inspected{session, plan, from_first_frame(input), conventions};
    if (session.vk() == nullptr) {
        failure_ = "A trace needs Vulkan: " + session.why_not(Api::vk);
        return std::exchange(is_new_, false);
    }
    try {
        trace_ = inspection::trace(inspected, request_for(*plan, *subject));
        strips_ = strips_of(*trace_);
        for (const inspection::TraceStep& step : trace_->steps)
            lines_run_.emplace(step.where.file, step.where.line);
        if (trace_->hit) {
            const inspection::PixelHit& hit = trace_->hits.at(*trace_->hit);
            subject->draw = hit.draw;
            subject->primitive = hit.primitive;
            subject->invocation = hit.invocation;
        }
    } catch (const Refusal& refusal) {
        failure_ = refusal.diagnostic.cause;
        inspected.restore();
    }
    go_to(static_cast<std::int64_t>(at_));
    if (const Location line = std::exchange(subject->line, {}); line.line > 0) {
        const auto is_there = [&line](const inspection::TraceStep& step) {
            return step.where.line == line.line && step.where.file == line.file;
        };
        seek_first(is_there);
        seek(1, [&](const inspection::TraceStep& step) {
            return is_there(step) && step.emits && step.emits->dropped;
        });
    }
    return std::exchange(is_new_, false);
}

const inspection::TraceStep* Stepper::step() const {
    return trace_ && at_ < trace_->steps.size() ? &trace_->steps[at_] : nullptr;
}

void Stepper::go_to(std::int64_t step) {
    if (!trace_ || trace_->steps.empty()) return;
    at_ = std::clamp<std::int64_t>(step, 0, std::ssize(trace_->steps) - 1);
    moment_ = moment_of(*trace_, at_);
}

bool Stepper::seek(int direction, const std::function<bool(const inspection::TraceStep&)>& wanted) {
    if (!trace_) return false;
    for (auto at = static_cast<std::int64_t>(at_) + direction; at >= 0 && at < std::ssize(trace_->steps);
         at += direction)
        if (wanted(trace_->steps[at])) {
            go_to(at);
            return true;
        }
    return false;
}

void Stepper::seek_first(const std::function<bool(const inspection::TraceStep&)>& wanted) {
    if (!trace_) return;
    if (const auto step = std::ranges::find_if(trace_->steps, wanted); step != trace_->steps.end())
        go_to(step - trace_->steps.begin());
}

}  // namespace gsplay::window
