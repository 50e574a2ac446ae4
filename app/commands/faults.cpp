#include "app/commands/tasks.hpp"

namespace gsplay::commands {

inspection::Faults add_faults(Renderers& renderers, const Job& job, const std::shared_ptr<const Plan>& plan,
                              SceneResult& result, const Progress& progress, const std::string& text) {
    renderers.add_validation(result);
    if (job.options.no_checks || job.scene.kind == SceneRef::Kind::shader_test || !plan ||
        result.verdict == Verdict::error || result.verdict == Verdict::skipped)
        return {};
    progress({.result = result, .text = text, .stands_in = true});

    inspection::Faults faults = inspection::find_faults(
        {renderers.session(), plan, renderers.frame_input(), job.options.conventions});
    result.diagnostics.add(faults.warnings());
    // What the layers say of instrumented shaders is no part of a verdict.
    Diagnostics of_copies;
    renderers.session().collect_validation(of_copies);
    progress({});
    return faults;
}

}  // namespace gsplay::commands
