#include "tools/inspect/experiment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "common/base/text.hpp"

namespace gsplay::inspection {
namespace {

Bindings rebound(const Bindings& original, const std::shared_ptr<const Program>& program) {
    Bindings bindings{.program = program, .attributes = original.attributes, .storage = original.storage};
    for (const Uniform& uniform : program->interface.uniforms) {
        const auto slot = std::ranges::find(original.uniforms, uniform.name, &UniformSlot::name);
        if (slot == original.uniforms.end()) throw std::logic_error("no value for " + uniform.name);
        bindings.uniforms.push_back(*slot);
    }
    for (const Sampler& sampler : program->interface.samplers) {
        const auto texture = std::ranges::find(original.textures, sampler.name, &TextureBinding::name);
        if (sampler.read && texture != original.textures.end()) bindings.textures.push_back(*texture);
    }
    return bindings;
}

}  // namespace

bool reads_earlier_work(const Draw& draw) {
    const auto from_target = [](const TextureBinding& texture) {
        return std::holds_alternative<std::size_t>(texture.source);
    };
    const auto from_buffer = [](const auto& input) { return input.feedback.has_value(); };
    const auto reads = [&](const Bindings& bindings) {
        return std::ranges::any_of(bindings.textures, from_target) ||
               std::ranges::any_of(bindings.attributes, from_buffer) ||
               std::ranges::any_of(bindings.storage, from_buffer);
    };
    return draw.count_from || reads(draw.bindings) || reads(draw.vulkan_bindings());
}

Frame frame_of(const InspectedFrame& inspected, int index) {
    FrameInput input = inspected.input;
    input.index = index;
    input.time += index * input.time_step;
    Frame frame = evaluate(*inspected.plan, input);
    frame.culled.resize(inspected.plan->draws.size());
    return frame;
}

bool has_frame(const Loaded& loaded, const SceneRef& ref) {
    if (loaded.scene && loaded.scene->must_not_link)
        refuse("nothing-to-draw", {ref.files.front()}, "the test expects a link error, so it draws nothing");
    return !loaded.diagnostics.failed();
}

void InspectedFrame::restore() const {
    Diagnostics diagnostics;
    if (!session.load(plan, conventions, diagnostics)) throw MachineError(to_text(diagnostics));
}

Experiment::Experiment(const InspectedFrame& inspected)
    : plan(*inspected.plan), conventions(inspected.conventions), inspected_(inspected) {
    for (std::size_t draw = 0; draw < plan.draws.size(); ++draw) originals_.emplace_back(draw);
}

std::size_t Experiment::insert_before(std::size_t original, Draw draw) {
    const auto place = std::ranges::find(originals_, std::optional(original));
    const auto index = static_cast<std::size_t>(place - originals_.begin());
    std::vector<std::size_t>& own = std::get<Pass>(plan.steps[step_of(plan, index)]).draws;
    for (Step& step : plan.steps)
        if (Pass* const pass = std::get_if<Pass>(&step))
            for (std::size_t& later : pass->draws) later += later >= index ? 1 : 0;
    own.insert(std::ranges::find(own, index + 1), index);
    plan.draws.insert(plan.draws.begin() + (place - originals_.begin()), std::move(draw));
    originals_.insert(place, std::nullopt);
    return index;
}

void Experiment::keep_only_inserted() {
    for (std::size_t draw = 0; draw < plan.draws.size(); ++draw)
        if (!originals_[draw] && reads_earlier_work(plan.draws[draw])) return;
    only_inserted_ = true;
}

Frame Experiment::frame_at(int index) const {
    Frame frame = frame_of(inspected_, index);
    std::vector<bool> culled;
    culled.reserve(originals_.size());
    for (const std::optional<std::size_t>& original : originals_)
        culled.push_back(original && (only_inserted_ || frame.culled[*original]));
    frame.culled = std::move(culled);
    return frame;
}

void Experiment::load(Api api) const {
    Diagnostics refusals;
    if (!inspected_.session.require(api).load(std::make_shared<const Plan>(plan), conventions, refusals))
        throw Refusal(*std::ranges::find(refusals.all(), Severity::error, &Diagnostic::severity));
}

std::optional<FrameStats> Experiment::run(Api api, Diagnostics& diagnostics,
                                          const DrawOptions& options) const {
    Renderer& renderer = inspected_.session.require(api);
    if (!renderer.load(std::make_shared<const Plan>(plan), conventions, diagnostics)) return std::nullopt;
    inspected_.note_progress();
    renderer.rewind();
    const int last = inspected_.input.index;
    if (plan.has_history && !only_inserted_)
        for (int index = 0; index < last; ++index) renderer.draw(frame_at(index), {});
    renderer.draw(frame_at(last), options);
    return renderer.finish();
}

FrameOutput output_of(const InspectedFrame& inspected, const Experiment& experiment, Api api,
                      const ComparedImages& images, std::optional<std::size_t> last_draw) {
    Diagnostics refusals;
    if (!experiment.run(api, refusals, {.last_draw = last_draw}))
        throw Refusal(*std::ranges::find(refusals.all(), Severity::error, &Diagnostic::severity));
    return read_output(inspected.session, api, experiment.plan, images);
}

std::size_t step_of(const Plan& plan, std::size_t draw) {
    for (std::size_t step = 0; step < plan.steps.size(); ++step) {
        const Pass* const pass = std::get_if<Pass>(&plan.steps[step]);
        if (pass != nullptr && std::ranges::binary_search(pass->draws, draw)) return step;
    }
    throw std::logic_error("a draw is in no pass");
}

const Pass& pass_of(const Plan& plan, std::size_t draw) {
    return std::get<Pass>(plan.steps[step_of(plan, draw)]);
}

std::vector<DrawNumber> draw_numbers(const Plan& plan) {
    const auto entry = [](const Draw& draw) {
        return std::string_view(draw.name).substr(0, draw.name.find(','));
    };
    std::vector<DrawNumber> numbers;
    DrawNumber number;
    const Draw* before = nullptr;
    for (const Draw& draw : plan.draws) {
        const bool goes_on =
            before != nullptr && before->where == draw.where && entry(*before) == entry(draw);
        number = goes_on ? DrawNumber{number.draw, number.part + 1} : DrawNumber{number.draw + 1, 1};
        // Steps have numbers too, and may have no draw. Initial contents come before the first.
        if (draw.name.starts_with("draw "))
            std::from_chars(draw.name.data() + 5, draw.name.data() + draw.name.size(), number.draw);
        else if (draw.built_in)
            number.draw = 0;
        numbers.push_back(number);
        before = &draw;
    }
    return numbers;
}

std::vector<std::size_t> parts_of_draw(const Plan& plan, std::size_t number) {
    const std::vector<DrawNumber> numbers = draw_numbers(plan);
    std::vector<std::size_t> parts;
    for (std::size_t draw = 0; draw < numbers.size(); ++draw)
        if (numbers[draw].draw == number) parts.push_back(draw);
    if (parts.empty())
        refuse("no-such-draw", {},
               fmt::format("--draw {}: the scene has {}, counted from 1", number,
                           counted(numbers.empty() ? 0 : numbers.back().draw, "draw")));
    return parts;
}

std::shared_ptr<const Plan> without_ports(Plan plan) {
    for (Draw& draw : plan.draws) draw.port.reset();
    return std::make_shared<const Plan>(std::move(plan));
}

const Bindings& bindings_on(Api api, const Draw& draw) {
    return api == Api::vk ? draw.vulkan_bindings() : draw.bindings;
}

Draw draw_on(Api api, const Draw& draw) {
    return api == Api::vk ? with_port_call(draw) : draw;
}

std::optional<Draw> Variants::of(const Draw& draw, const ProgramSource& source, Diagnostics& diagnostics) {
    auto known =
        std::ranges::find_if(programs_, [&](const auto& program) { return program->source == source; });
    if (known == programs_.end()) {
        std::optional<ProgramInterface> interface = session_.compiler().inspect(source, diagnostics);
        if (!interface) return std::nullopt;
        known =
            programs_.insert(known, std::make_shared<const Program>(Program{source, std::move(*interface)}));
    }
    Draw variant = draw_on(api_, draw);
    variant.bindings = rebound(bindings_on(api_, draw), *known);
    if (variant.port) variant.port->bindings = variant.bindings;
    variant.capture.reset();
    return variant;
}

}  // namespace gsplay::inspection
