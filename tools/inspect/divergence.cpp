#include "tools/inspect/divergence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/common.hpp>

#include "common/base/text.hpp"
#include "common/image/pixels.hpp"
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

std::vector<double> stored_channels(const Image& image, glm::ivec2 pixel, Alpha alpha) {
    const std::array<double, 4> all = channels_at(image.view(), pixel);
    std::vector<double> channels(all.begin(), all.begin() + image.channels_with(alpha));
    if (image.type == ChannelType::u8)
        for (double& channel : channels) channel = std::round(channel * 255);
    return channels;
}

/// Some pixel must be beyond the threshold.
Region worst_region(const ComparedImage& image, const Image& gl, const Image& vk) {
    constexpr int side = 32;
    const int columns = (gl.width + side - 1) / side;
    std::vector<Difference> tiles(columns * ((gl.height + side - 1) / side));
    RowDifferences rows(gl.view(), vk.view(), image.threshold);
    for (int y = 0; y < gl.height; ++y)
        for (const auto& [x, delta, beyond] : rows.row(y))
            if (beyond) tiles[y / side * columns + x / side].add({1, 1, delta, glm::ivec2(x, y)});
    const Difference worst = std::ranges::max(
        tiles, {}, [](const Difference& tile) { return std::pair(tile.differing, tile.max_delta); });
    const glm::ivec2 pixel = worst.worst.value();
    const glm::ivec2 corner = pixel / side * side;
    return {image,
            corner,
            glm::min(glm::ivec2(gl.width, gl.height) - corner, side),
            worst.differing,
            pixel,
            stored_channels(gl, pixel, image.threshold.alpha),
            stored_channels(vk, pixel, image.threshold.alpha)};
}

/// Both APIs after one draw.
struct Snapshot {
    FrameOutput gl;
    FrameOutput vk;
    FrameDifference difference;
};

Snapshot snapshot_of(const InspectedFrame& inspected, const Experiment& experiment,
                     const ComparedImages& images, std::optional<std::size_t> last_draw) {
    FrameOutput gl = output_of(inspected, experiment, Api::gl, images, last_draw);
    FrameOutput vk = output_of(inspected, experiment, Api::vk, images, last_draw);
    FrameDifference difference = compare_frames(experiment.plan, images, gl, vk);
    return {std::move(gl), std::move(vk), std::move(difference)};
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
Image coverage_of(const InspectedFrame& inspected, Api api, std::size_t index, Tests tests) {
    const Draw& draw = inspected.draw(index);
    Diagnostics refusals;
    std::optional<Draw> white =
        Variants(inspected.session, api)
            .of(draw, shading_white(bindings_on(api, draw).program->source), refusals);
    if (!white) throw Refusal(refusals.all().back());
    DrawState& state = white->state;
    state.blend.reset();
    state.logic_op.reset();
    state.other_colors.clear();
    state.color_mask.fill(true);
    state.depth_write = false;
    if (state.stencil) state.stencil->front.write_mask = state.stencil->back.write_mask = 0;
    if (tests == Tests::off) state.depth_test = false, state.stencil.reset();

    Experiment experiment(inspected);
    const std::size_t inserted = experiment.insert_before(index, std::move(*white));
    const std::size_t mask = divert_to_mask(experiment.plan, inserted);
    return std::move(output_of(inspected, experiment, api, {{.target = mask}}, inserted).images.front());
}

/// The pixels that one API covers and the other does not.
struct CoverageDifference {
    std::size_t only_gl = 0;
    std::size_t only_vk = 0;

    [[nodiscard]] std::size_t pixels() const { return only_gl + only_vk; }
    /// Rounding may move a few edge pixels of a draw whose real fault lies elsewhere.
    [[nodiscard]] bool accounts_for(std::size_t faults) const { return pixels() > faults / 20; }
    [[nodiscard]] std::string text() const {
        if (only_gl == 0)
            return fmt::format("Vulkan covers {} that OpenGL does not", counted(only_vk, "pixel"));
        if (only_vk == 0)
            return fmt::format("OpenGL covers {} that Vulkan does not", counted(only_gl, "pixel"));
        return fmt::format("only OpenGL covers {}, and only Vulkan {}", counted(only_gl, "pixel"), only_vk);
    }
};

CoverageDifference coverage_difference(const InspectedFrame& inspected, std::size_t draw, Tests tests) {
    const Image gl = coverage_of(inspected, Api::gl, draw, tests);
    const Image vk = coverage_of(inspected, Api::vk, draw, tests);
    CoverageDifference difference;
    // The APIs may round an average of samples differently.
    for (std::size_t red = 0; red < gl.bytes.size(); red += gl.pixel_bytes()) {
        difference.only_gl += gl.bytes[red] > vk.bytes[red] + 1 ? 1 : 0;
        difference.only_vk += vk.bytes[red] > gl.bytes[red] + 1 ? 1 : 0;
    }
    return difference;
}

/// Primitives that are cut otherwise but cover the same pixels cannot be paired, and are no fault.
OutputComparison outputs_of(const InspectedFrame& inspected, std::size_t draw) {
    const OutputComparison outputs = compare_stage_outputs(inspected, draw);
    const bool recut = outputs.may_be_recut && !inspected.draw(draw).state.discard &&
                       coverage_difference(inspected, draw, Tests::off).pixels() == 0;
    return recut ? OutputComparison{.recut = outputs.fault, .whole = false} : outputs;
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
bool blame_shape(const InspectedFrame& inspected, const OutputComparison& outputs, bool depth_matters,
                 Divergence& found) {
    const auto blame = [&found](const OutputFault& fault) {
        blame_output(fault, found);
        return true;
    };
    if (outputs.fault) return blame(*outputs.fault);
    const CoverageDifference coverage = coverage_difference(inspected, found.draw, Tests::off);
    const bool covers_others = coverage.accounts_for(found.faults);
    if (outputs.flip_fault && (covers_others || !may_be_upside_down(inspected.draw(found.draw))))
        return blame(*outputs.flip_fault);
    if (outputs.depth_fault && depth_matters) return blame(*outputs.depth_fault);
    if (!covers_others) return false;
    found.phase = Phase::coverage;
    found.detail = fmt::format("{}, but {}", what_agrees(outputs), coverage.text());
    return true;
}

/// The screen's depth and stencil are not compared, so a draw that wrote them wrongly shows in a later one.
void blame_depth_or_stencil(const InspectedFrame& inspected, const std::string& coverage, Divergence& found) {
    const std::size_t shown_by = found.draw;
    const std::optional<std::size_t> depth = pass_of(*inspected.plan, shown_by).depth;
    std::size_t looked_at = 0;
    for (found.draw = 0; found.draw < shown_by && looked_at < draws_looked_at; ++found.draw) {
        const DrawState& state = inspected.draw(found.draw).state;
        const bool writes = !state.discard && ((state.depth_test && state.depth_write) || state.stencil);
        if (!writes || pass_of(*inspected.plan, found.draw).depth != depth) continue;
        ++looked_at;
        if (!blame_shape(inspected, outputs_of(inspected, found.draw), true, found)) continue;
        found.rounding.reset();
        found.detail +=
            fmt::format("; it shows in {}, through depth or stencil", inspected.draw(shown_by).name);
        return;
    }
    found.draw = shown_by;
    found.phase = Phase::coverage;
    found.detail = "the same pixels are rasterised, but after the depth and stencil tests " + coverage +
                   "; where two surfaces meet, the rounding of depth decides";
}

bool agrees_without_depth_test(const InspectedFrame& inspected, const ComparedImages& images,
                               std::size_t draw) {
    Experiment experiment(inspected);
    experiment.plan.draws[draw].state.depth_test = false;
    return !snapshot_of(inspected, experiment, images, draw).difference.fails();
}

void find_phase(const InspectedFrame& inspected, const ComparedImages& images,
                const FrameDifference& difference, Divergence& found) {
    const Draw& draw = inspected.draw(found.draw);
    const OutputComparison outputs = outputs_of(inspected, found.draw);
    if (!outputs.fault) found.rounding = outputs.rounding;
    found.recut = outputs.recut;
    if (!found.region && !outputs.fault) {
        const Stage last = draw.bindings.program->interface.last_vertex_stage()->stage;
        return blame_output({last, difference.captures.notes.all().front().cause}, found);
    }
    const bool lacks_depth_range = std::ranges::count(found.missing_conventions, Convention::depth_range,
                                                      &MissingConvention::convention) > 0;
    if (blame_shape(inspected, outputs, lacks_depth_range, found)) return;
    const CoverageDifference coverage = coverage_difference(inspected, found.draw, Tests::kept);
    if ((draw.state.depth_test || draw.state.stencil) && coverage.accounts_for(found.faults))
        return outputs.depth_fault ? blame_output(*outputs.depth_fault, found)
                                   : blame_depth_or_stencil(inspected, coverage.text(), found);
    found.phase = Phase::shading;
    found.detail = fmt::format("{}, and {}the same pixels are covered, but they get other values",
                               what_agrees(outputs), coverage.pixels() > 0 ? "nearly " : "");
    if (found.region->image.target == pass_of(*inspected.plan, found.draw).depth)
        found.detail += found.region->image.stencil ? " in the stencil" : " in the depth target";
    else if (draw.state.depth_test && agrees_without_depth_test(inspected, images, found.draw))
        found.detail += "; with no depth test they agree, so look at gl_FragDepth and at surfaces that meet";
}

bool bears_on(Phase phase, const ProgramInterface::Finding& finding) {
    switch (phase) {
        case Phase::vertex_output: return finding.stage == Stage::vertex;
        case Phase::tessellation_output:
            return finding.stage == Stage::tess_control || finding.stage == Stage::tess_evaluation;
        case Phase::geometry_output:
            return finding.stage == Stage::geometry || finding.diagnostic.id == "output-never-written";
        case Phase::coverage: return false;
        default: return finding.stage == Stage::fragment || finding.diagnostic.id == "output-never-written";
    }
}

Diagnostics suspects_for(const InspectedFrame& inspected, const Divergence& found) {
    const Draw& draw = inspected.draw(found.draw);
    const bool ported = draw.vulkan_bindings().program->source.ported;
    Diagnostics suspects;
    for (const Api api : {Api::gl, Api::vk})
        for (const ProgramInterface::Finding& finding : bindings_on(api, draw).program->interface.findings)
            if (bears_on(found.phase, finding) && !convention_named(finding.diagnostic.id))
                suspects.add(finding.diagnostic);
    const Convention convention =
        found.phase == Phase::coverage ? Convention::point_size : Convention::kept_outputs;
    if ((found.phase == Phase::coverage || found.phase == Phase::geometry_output) &&
        (ported || !conventions_of(draw, inspected.conventions).has(convention)))
        suspects.add(reliance_in_source(*inspected.plan, found.draw, convention));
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

/// Traces a difference that is there after the first `draws` draws of the inspected frame.
Divergence trace_draws(const InspectedFrame& inspected, const ComparedImages& images, std::size_t draws) {
    const Experiment unchanged(inspected);
    Divergence found{.frame = inspected.input.index};
    found.draw = first_differing(draws, draws_looked_at, [&](std::size_t draw) {
        return snapshot_of(inspected, unchanged, images, draw).difference.fails();
    });
    const ComparedImages inputs = unwatched_inputs(*inspected.plan, inspected.draw(found.draw), images);
    if (found.draw > 0 && !inputs.empty() &&
        snapshot_of(inspected, unchanged, inputs, found.draw - 1).difference.fails())
        return trace_draws(inspected, inputs, found.draw);

    const Snapshot after = snapshot_of(inspected, unchanged, images, found.draw);
    if (!after.difference.fails()) {
        found.detail =
            snapshot_of(inspected, unchanged, images, {}).difference.fails()
                ? "every draw agrees, so look at the blits, uploads and mipmaps after this one"
                : "every draw agreed when the frame was drawn again, so the result varies from run to run";
    } else {
        found.faults = after.difference.faults();
        if (const std::optional<std::size_t> image = after.difference.deciding_image)
            found.region = worst_region(images[*image], after.gl.images[*image], after.vk.images[*image]);
        found.missing_conventions =
            find_missing_conventions(inspected, found.draw, after.gl, after.vk, images);
        find_phase(inspected, images, after.difference, found);
    }
    found.suspects = suspects_for(inspected, found);
    if (after.difference.fails()) found.line = find_port_line(inspected, found);
    return found;
}

}  // namespace

std::string_view name_of(Phase phase) {
    constexpr std::array<std::string_view, 5> names{"vertex output", "tessellation output", "geometry output",
                                                    "coverage", "shading"};
    return names.at(static_cast<std::size_t>(phase));
}

Divergence find_divergence(const InspectedFrame& inspected, const ComparedImages& images) {
    InspectedFrame earliest = inspected;
    const auto differs_in = [&](std::size_t frame) {
        earliest.input.index = static_cast<int>(frame);
        return snapshot_of(earliest, Experiment(earliest), images, {}).difference.fails();
    };
    if (inspected.plan->has_history)
        earliest.input.index = static_cast<int>(first_differing(inspected.input.index + 1, 2, differs_in));
    return trace_draws(earliest, images, inspected.plan->draws.size());
}

}  // namespace gsplay::inspection
