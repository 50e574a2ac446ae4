#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "app/report/console.hpp"
#include "app/report/explanation.hpp"

#include "tools/json.hpp"

namespace gsplay::commands {

Reply explain_scene(Renderers& renderers, const Job& job, const Progress& progress) {
    const Options& options = job.options;
    renderers.require_apis();
    Reply reply;
    const Loaded loaded = renderers.load_frame(job.scene, reply.result);
    if (reply.result.verdict == Verdict::error) return reply;
    if (!renderers.session().same_device()) print_note("OpenGL and Vulkan run on different devices");

    const inspection::InspectedFrame frame{renderers.session(), loaded.plan, renderers.frame_input(),
                                           options.conventions, [&] { progress({}); }};
    inspection::Explanation explanation = inspection::explain(
        frame, renderers.alpha(), tolerance_with_options(loaded.plan->tolerance, options));
    reply.result.verdict = explanation.verdict;
    reply.result.add(explanation.validation);
    const auto text = [&] {
        if (!options.json) return inspection::explanation_text(job.scene.name, *loaded.plan, explanation);
        Json json = Json::parse(inspection::explanation_json(job.scene.name, *loaded.plan, explanation));
        json["via"] = name_of(renderers.devices().via.value_or(Via::geometry));
        json["diagnostics"] = json_of(reply.result.diagnostics);
        return json_text(json);
    };
    blame_faults(frame, add_faults(renderers, job, loaded.plan, reply.result, progress, text()), explanation);
    reply.text = text();
    return reply;
}

Exit explain(const Options& options) {
    return print_reply(Worker().run({Task::explain, options, find_scene(options.arguments)}), options);
}

}  // namespace gsplay::commands
