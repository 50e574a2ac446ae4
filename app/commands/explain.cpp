#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "app/report/console.hpp"
#include "app/report/explanation.hpp"

#include "tools/json.hpp"

namespace gsplay::commands {

Reply explain_scene(Renderers& renderers, const Job& job) {
    const Options& options = job.options;
    renderers.require_apis();
    Reply reply;
    const Loaded loaded = renderers.load_frame(job.scene, reply.result);
    if (reply.result.verdict == Verdict::error) return reply;
    if (!renderers.session().same_device()) print_note("OpenGL and Vulkan run on different devices");

    const inspection::Explanation explanation =
        inspection::explain({renderers.session(), loaded.plan, renderers.frame_input(), options.conventions},
                            renderers.alpha(), tolerance_with_options(loaded.plan->tolerance, options));
    const auto write = options.json ? inspection::explanation_json : inspection::explanation_text;
    reply.text = write(job.scene.name, *loaded.plan, explanation);
    if (options.json) {
        Json json = Json::parse(reply.text);
        json["via"] = name_of(renderers.devices().via.value_or(Via::geometry));
        reply.text = json_text(json);
    }
    reply.result.verdict = explanation.verdict;
    reply.result.add(explanation.validation);
    return reply;
}

Exit explain(const Options& options) {
    return print_reply(Worker().run({Task::explain, options, find_scene(options.arguments)}), options);
}

}  // namespace gsplay::commands
