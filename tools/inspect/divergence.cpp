#include "tools/inspect/divergence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "common/base/text.hpp"
#include "tools/inspect/instrument.hpp"

namespace gsplay::inspection {
namespace {

/// A later draw can hide a difference, so up to this many draws are each looked at, not bisected.
constexpr std::size_t draws_looked_at = 32;

/// The first of `count` places where `differs`, which is taken to hold at the last. Each round looks at up to
/// `looks` evenly spaced places.
std::size_t first_differing(std::size_t count, std::size_t looks,
                            const std::function<bool(std::size_t)>& differs) {
    std::size_t first = 0;
    std::size_t last = count - 1;
    while (first < last) {
        const std::size_t step = (last - first + looks) / looks;
        while (first + step - 1 < last && !differs(first + step - 1)) first += step;
        last = std::min(last, first + step - 1);
    }
    return first;
}

/// Both APIs after one draw.
struct Snapshot {
    FrameOutput gl;
    FrameOutput vk;
    FrameDifference gap;
};

Snapshot snapshot_of(const Subject& subject, const Experiment& experiment, const ComparedImages& images,
                     std::optional<std::size_t> last_draw) {
    FrameOutput gl = output_of(subject, experiment, Api::gl, images, last_draw);
    FrameOutput vk = output_of(subject, experiment, Api::vk, images, last_draw);
    FrameDifference gap = compare_frames(experiment.plan, images, gl, vk);
    return {std::move(gl), std::move(vk), std::move(gap)};
}

/// Gives an inserted draw a pass of its own into a new 8-bit target, with the depth and stencil that it had.
/// Returns the target to read.
std::size_t divert_to_mask(Plan& plan, std::size_t draw) {
    const std::size_t step = step_of(plan, draw);
    Pass before = std::get<Pass>(plan.steps[step]);
    Pass after{before.name, before.colors, before.depth};
    const auto place = std::ranges::find(before.draws, draw);
    after.draws.assign(place + 1, before.draws.end());
    before.draws.erase(place, before.draws.end());

    Target mask = first_attachment(plan, before);
    mask = {"coverage", mask.shape, mask.samples, mask.samples == 1};
    mask.shape.format = Format::rgba8;
    plan.targets.push_back(mask);
    const std::size_t drawn = plan.targets.size() - 1;
    std::vector<Step> steps{
        before,
        Pass{.colors = {drawn}, .depth = before.depth, .clear_color = {{0, 0, 0, 0}}, .draws = {draw}}};
    if (mask.samples > 1) {
        plan.targets.push_back({"resolved coverage", mask.shape, 1, true});
        steps.emplace_back(Copy{drawn, drawn + 1});
    }
    plan.steps[step] = std::move(after);
    plan.steps.insert(plan.steps.begin() + static_cast<std::ptrdiff_t>(step), steps.begin(), steps.end());
    return plan.targets.size() - 1;
}

enum class Tests { kept, off };

/// The pixels that a draw covers, in white.
Image coverage_of(const Subject& subject, Api api, std::size_t index, Tests tests) {
    const Draw& draw = subject.draw(index);
    Diagnostics refusals;
    std::optional<Draw> white =
        Variants(subject.session, api)
            .of(draw, shading_white(bindings_on(api, draw).program->source), refusals);
    if (!white) throw Refusal(refusals.all().back());
    DrawState& state = white->state;
    state.blend.reset();
    state.color_mask.fill(true);
    state.depth_write = false;
    if (state.stencil) state.stencil->front.write_mask = state.stencil->back.write_mask = 0;
    if (tests == Tests::off) state.depth_test = false, state.stencil.reset();

    Experiment experiment(subject);
    const std::size_t inserted = experiment.insert_before(index, std::move(*white));
    const std::size_t mask = divert_to_mask(experiment.plan, inserted);
    return std::move(output_of(subject, experiment, api, {{.target = mask}}, inserted).images.front());
}

/// The pixels that one API covers and the other does not.
struct CoverageGap {
    std::size_t only_gl = 0;
    std::size_t only_vk = 0;

    [[nodiscard]] std::size_t pixels() const { return only_gl + only_vk; }
    /// Rounding may move a few edge pixels of a draw whose real fault lies elsewhere.
    [[nodiscard]] bool accounts_for(std::size_t faults) const { return pixels() > faults / 20; }
    [[nodiscard]] std::string text() const {
        return fmt::format("only OpenGL covers {}, and only Vulkan {}", counted(only_gl, "pixel"), only_vk);
    }
};

CoverageGap coverage_gap(const Subject& subject, std::size_t draw, Tests tests) {
    const Image gl = coverage_of(subject, Api::gl, draw, tests);
    const Image vk = coverage_of(subject, Api::vk, draw, tests);
    CoverageGap gap;
    // The APIs may round an average of samples differently.
    for (std::size_t red = 0; red < gl.bytes.size(); red += gl.pixel_bytes()) {
        gap.only_gl += gl.bytes[red] > vk.bytes[red] + 1 ? 1 : 0;
        gap.only_vk += vk.bytes[red] > gl.bytes[red] + 1 ? 1 : 0;
    }
    return gap;
}

void blame_output(const OutputFault& fault, Divergence& divergence) {
    divergence.phase = fault.stage == Stage::vertex     ? Phase::vertex_output
                       : fault.stage == Stage::geometry ? Phase::geometry_output
                                                        : Phase::tessellation_output;
    divergence.detail = fault.text;
    divergence.output = fault;
}

std::string what_agrees(const OutputComparison& outputs) {
    return !outputs.whole       ? "the vertices could not all be compared"
           : outputs.flip_fault ? "the vertices agree but for a flip of y"
           : outputs.rounding   ? "the vertices agree to within rounding"
                                : "the vertices agree";
}

/// A pass that fills its target may be upside down on purpose, or with no effect.
bool may_be_upside_down(const Draw& draw) {
    const StageInterface* const fragment = draw.vulkan_bindings().program->interface.find(Stage::fragment);
    return samples_upturned_target(draw) || fragment == nullptr ||
           std::ranges::none_of(fragment->inputs, &Varying::used);
}

/// Blames a draw for what happens up to the rasteriser, if anything differs there.
bool blame_shape(const Subject& subject, const OutputComparison& outputs, bool depth_matters,
                 Divergence& found) {
    const auto blame = [&found](const OutputFault& fault) {
        blame_output(fault, found);
        return true;
    };
    if (outputs.fault) return blame(*outputs.fault);
    const CoverageGap coverage = coverage_gap(subject, found.draw, Tests::off);
    const bool covers_others = coverage.accounts_for(found.faults);
    if (outputs.flip_fault && (covers_others || !may_be_upside_down(subject.draw(found.draw))))
        return blame(*outputs.flip_fault);
    if (outputs.depth_fault && depth_matters) return blame(*outputs.depth_fault);
    if (!covers_others) return false;
    found.phase = Phase::coverage;
    found.detail = fmt::format("{}, but {}", what_agrees(outputs), coverage.text());
    return true;
}

/// The screen's depth and stencil are not compared, so a draw that wrote them wrongly shows in a later one.
void blame_depth_or_stencil(const Subject& subject, const std::string& coverage, Divergence& found) {
    const std::size_t shown_by = found.draw;
    const std::optional<std::size_t> depth = pass_of(*subject.plan, shown_by).depth;
    std::size_t looked_at = 0;
    for (found.draw = 0; found.draw < shown_by && looked_at < draws_looked_at; ++found.draw) {
        const DrawState& state = subject.draw(found.draw).state;
        const bool writes = !state.discard && ((state.depth_test && state.depth_write) || state.stencil);
        if (!writes || pass_of(*subject.plan, found.draw).depth != depth) continue;
        ++looked_at;
        if (!blame_shape(subject, compare_stage_outputs(subject, found.draw), true, found)) continue;
        found.rounding.reset();
        found.detail +=
            fmt::format("; it shows in {}, through depth or stencil", subject.draw(shown_by).name);
        return;
    }
    found.draw = shown_by;
    found.phase = Phase::coverage;
    found.detail = "the same pixels are rasterised, but after the depth and stencil tests " + coverage +
                   "; where two surfaces meet, the rounding of depth decides";
}

bool agrees_without_depth_test(const Subject& subject, const ComparedImages& images, std::size_t draw) {
    Experiment experiment(subject);
    experiment.plan.draws[draw].state.depth_test = false;
    return !snapshot_of(subject, experiment, images, draw).gap.fails();
}

void find_phase(const Subject& subject, const ComparedImages& images, const FrameDifference& gap,
                Divergence& found) {
    const Draw& draw = subject.draw(found.draw);
    const OutputComparison outputs = compare_stage_outputs(subject, found.draw);
    if (!outputs.fault) found.rounding = outputs.rounding;
    if (!found.region && !outputs.fault) {
        const Stage last = draw.bindings.program->interface.last_vertex_stage()->stage;
        return blame_output({last, gap.captures.notes.all().front().cause}, found);
    }
    const bool depth_cures = std::ranges::count(found.cures, Convention::depth_range, &Cure::convention) > 0;
    if (blame_shape(subject, outputs, depth_cures, found)) return;
    const CoverageGap coverage = coverage_gap(subject, found.draw, Tests::kept);
    if ((draw.state.depth_test || draw.state.stencil) && coverage.accounts_for(found.faults))
        return outputs.depth_fault ? blame_output(*outputs.depth_fault, found)
                                   : blame_depth_or_stencil(subject, coverage.text(), found);
    found.phase = Phase::shading;
    found.detail = fmt::format("{}, and {}the same pixels are covered, but they get other values",
                               what_agrees(outputs), coverage.pixels() > 0 ? "nearly " : "");
    if (found.region->image.target == pass_of(*subject.plan, found.draw).depth)
        found.detail += found.region->image.stencil ? " in the stencil" : " in the depth target";
    else if (draw.state.depth_test && agrees_without_depth_test(subject, images, found.draw))
        found.detail += "; with no depth test they agree, so look at gl_FragDepth and at surfaces that meet";
}

bool bears_on(Phase phase, const ProgramInterface::Finding& finding) {
    switch (phase) {
        case Phase::vertex_output:
            return finding.stage == Stage::vertex;
        case Phase::tessellation_output:
            return finding.stage == Stage::tess_control || finding.stage == Stage::tess_evaluation;
        case Phase::geometry_output:
            return finding.stage == Stage::geometry || finding.diagnostic.id == "output-never-written";
        case Phase::coverage:
            return false;
        default:
            return finding.stage == Stage::fragment || finding.diagnostic.id == "output-never-written";
    }
}

Diagnostics suspects_for(const Subject& subject, const Divergence& found) {
    const Draw& draw = subject.draw(found.draw);
    const bool ported = draw.vulkan_bindings().program->source.ported;
    Diagnostics suspects;
    for (const Api api : {Api::gl, Api::vk})
        for (const ProgramInterface::Finding& finding : bindings_on(api, draw).program->interface.findings)
            if (bears_on(found.phase, finding) && !convention_named(finding.diagnostic.id))
                suspects.add(finding.diagnostic);
    const Convention convention =
        found.phase == Phase::coverage ? Convention::point_size : Convention::kept_outputs;
    if ((found.phase == Phase::coverage || found.phase == Phase::geometry_output) &&
        (ported || !conventions_of(draw, subject.conventions).has(convention)))
        suspects.add(reliance_in_source(*subject.plan, found.draw, convention));
    return suspects;
}

/// The targets that a draw samples and that are not among those watched.
ComparedImages unwatched_inputs(Plan plan, const Draw& draw, const ComparedImages& watched) {
    for (Target& target : plan.targets) target.compared = false;
    for (const TextureBinding& texture : draw.bindings.textures)
        if (const std::size_t* const target = std::get_if<std::size_t>(&texture.source))
            plan.targets[*target].compared = true;
    ComparedImages inputs = compared_images(plan, plan.tolerance);
    std::erase_if(inputs, [&](const ComparedImage& input) {
        return input.stencil || !plan.targets[input.target].compared ||
               std::ranges::count(watched, input.target, &ComparedImage::target) > 0;
    });
    return inputs;
}

/// Traces a difference that is there after the first `draws` draws of the subject's own frame.
Divergence trace_draws(const Subject& subject, const ComparedImages& images, std::size_t draws) {
    const Experiment unchanged(subject);
    Divergence found{.frame = subject.input.index};
    found.draw = first_differing(draws, draws_looked_at, [&](std::size_t draw) {
        return snapshot_of(subject, unchanged, images, draw).gap.fails();
    });
    const ComparedImages inputs = unwatched_inputs(*subject.plan, subject.draw(found.draw), images);
    if (found.draw > 0 && !inputs.empty() &&
        snapshot_of(subject, unchanged, inputs, found.draw - 1).gap.fails())
        return trace_draws(subject, inputs, found.draw);

    const Snapshot after = snapshot_of(subject, unchanged, images, found.draw);
    if (!after.gap.fails()) {
        found.detail =
            "every draw agreed when the frame was drawn again, so the result varies from run to run";
    } else {
        found.faults = after.gap.faults();
        if (const std::optional<std::size_t> image = after.gap.deciding_image)
            found.region = worst_region(images[*image], after.gl.images[*image], after.vk.images[*image]);
        found.cures = find_cures(subject, found.draw, after.gl, after.vk, images);
        find_phase(subject, images, after.gap, found);
    }
    found.suspects = suspects_for(subject, found);
    return found;
}

}  // namespace

std::string_view name_of(Phase phase) {
    constexpr std::array<std::string_view, 5> names{"vertex output", "tessellation output", "geometry output",
                                                    "coverage", "shading"};
    return names.at(static_cast<std::size_t>(phase));
}

Divergence find_divergence(const Subject& subject, const ComparedImages& images) {
    Subject earliest = subject;
    const auto differs_in = [&](std::size_t frame) {
        earliest.input.index = static_cast<int>(frame);
        return snapshot_of(earliest, Experiment(earliest), images, {}).gap.fails();
    };
    if (subject.plan->has_history)
        earliest.input.index = static_cast<int>(first_differing(subject.input.index + 1, 2, differs_in));
    return trace_draws(earliest, images, subject.plan->draws.size());
}

}  // namespace gsplay::inspection
