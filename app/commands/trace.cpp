#include "app/report/trace.hpp"

#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "common/base/text.hpp"

namespace gsplay::commands {
namespace {

/// Refuses options that do not name one invocation.
Stage traced_stage(const Options& options) {
    const TraceOptions& trace = options.trace;
    if (int{trace.vertex.has_value()} + int{options.primitive.has_value()} + int{trace.pixel.has_value()} !=
        1)
        refuse("bad-usage", {}, "trace needs one of --vertex N, --primitive N and --pixel X,Y");
    const auto only_with = [](bool given, std::string_view option, bool allowed, std::string_view other) {
        if (given && !allowed)
            refuse("bad-usage", {}, fmt::format("--{} only goes with --{}", option, other));
    };
    only_with(trace.instance.has_value(), "instance", trace.vertex.has_value(), "vertex");
    only_with(trace.invocation.has_value(), "invocation", options.primitive.has_value(), "primitive");
    only_with(trace.layer.has_value(), "layer", trace.pixel.has_value(), "pixel");
    only_with(trace.hit.has_value(), "hit", trace.pixel.has_value(), "pixel");
    only_with(trace.part.has_value(), "part", options.draw.has_value(), "draw");
    return trace.vertex ? Stage::vertex : trace.pixel ? Stage::fragment : Stage::geometry;
}

inspection::TraceRequest trace_request(const Options& options, const Plan& plan) {
    const TraceOptions& trace = options.trace;
    inspection::TraceRequest request{.stage = traced_stage(options),
                                     .vertex = trace.vertex.value_or(0),
                                     .instance = trace.instance.value_or(0),
                                     .primitive = options.primitive.value_or(0),
                                     .invocation = trace.invocation.value_or(0),
                                     .pixel = trace.pixel.value_or(glm::ivec2()),
                                     .layer = trace.layer.value_or(0)};
    if (trace.hit) request.hit = *trace.hit - 1;
    if (options.limit)
        request.most_steps = request.most_laps = *options.limit == 0 ? SIZE_MAX : *options.limit;
    if (options.draw) request.draws = inspection::parts_of_draw(plan, *options.draw);
    if (trace.part && *trace.part > request.draws.size())
        refuse("no-such-draw", {},
               fmt::format("--part {}: the draw has {}, counted from 1", *trace.part,
                           counted(request.draws.size(), "part")));
    if (trace.part) request.draws = {request.draws[*trace.part - 1]};
    return request;
}

std::shared_ptr<const Plan> plan_to_trace(const Options& options, const Loaded& loaded) {
    if (!options.trace.original) return loaded.plan;
    if (loaded.plan->vulkan_only)
        refuse("bad-usage", *loaded.plan->vulkan_only, "--original: this draw has only Vulkan shaders");
    return inspection::without_ports(*loaded.plan);
}

}  // namespace

Reply trace_scene(Renderers& renderers, const Job& job) {
    const Options& options = job.options;
    renderers.require_apis();
    Reply reply;
    const Loaded loaded = renderers.load_frame(job.scene, reply.result);
    if (reply.result.verdict == Verdict::error) return reply;

    const std::shared_ptr<const Plan> plan = plan_to_trace(options, loaded);
    const inspection::TraceRequest request = trace_request(options, *plan);
    const inspection::Trace trace =
        inspection::trace({renderers.session(), plan, renderers.frame_input(), options.conventions}, request);
    reply.text =
        options.json ? inspection::trace_json(*plan, trace) : inspection::trace_text(*plan, request, trace);
    renderers.add_validation(reply.result);
    return reply;
}

Exit trace(const Options& options) {
    traced_stage(options);
    Job job{Task::trace, options, find_scene(options.arguments)};
    job.options.api = Api::vk;
    return print_reply(Worker().run(job), options);
}

}  // namespace gsplay::commands
