#include "tools/inspect/by_draw.hpp"

#include <algorithm>
#include <string_view>

namespace gsplay::inspection {
namespace {

/// The pixels of each image that are beyond the tolerance.
struct WrongPixels {
    struct Pixel {
        std::size_t number = 0;
        std::size_t values = 0;  ///< A hash of both APIs'.
    };
    std::vector<std::vector<Pixel>> images{};
    std::size_t vertices = 0;
};

/// How many pixels and vertices have gone wrong, and how many of those that were wrong have other values.
struct Growth {
    std::size_t fresh = 0;
    std::size_t changed = 0;
};

Growth growth_of(const WrongPixels& before, const WrongPixels& after) {
    Growth growth{.fresh = after.vertices - std::min(after.vertices, before.vertices)};
    for (std::size_t image = 0; image < after.images.size(); ++image) {
        auto known = before.images[image].begin();
        const auto end = before.images[image].end();
        for (const WrongPixels::Pixel& pixel : after.images[image]) {
            while (known != end && known->number < pixel.number) ++known;
            if (known == end || known->number != pixel.number)
                ++growth.fresh;
            else if (known->values != pixel.values)
                ++growth.changed;
        }
    }
    return growth;
}

/// `images`, and the other targets that a draw samples.
ComparedImages with_sampled_targets(const Plan& original, ComparedImages images) {
    Plan plan{.targets = original.targets, .screen = original.screen};
    for (Target& target : plan.targets) target.compared = false;
    for (const Draw& draw : original.draws)
        for (const TextureBinding& texture : draw.bindings.textures)
            if (const std::size_t* const target = std::get_if<std::size_t>(&texture.source))
                plan.targets[*target].compared = true;
    for (const ComparedImage& image : images) plan.targets[image.target].compared = false;
    for (const ComparedImage& image : compared_images(plan, original.tolerance))
        if (!image.stencil && plan.targets[image.target].compared) images.push_back(image);
    return images;
}

class DrawSearch {
public:
    DrawSearch(const InspectedFrame& inspected, const Experiment& on_vulkan, const ComparedImages& images)
        : inspected_(inspected),
          plan_(*inspected.plan),
          images_(with_sampled_targets(plan_, images)),
          frame_(frame_of(inspected, inspected.input.index)) {
        Experiment(inspected).load(Api::gl);
        on_vulkan.load(Api::vk);
    }

    DrawChanges run() {
        // So many stretches are each looked at, since a later draw can cover a difference.
        constexpr std::size_t stretches = 16;
        const std::size_t draws = plan_.draws.size();
        const std::size_t length = (draws + stretches - 1) / stretches;
        WrongPixels before{std::vector<std::vector<WrongPixels::Pixel>>(images_.size())};
        for (std::size_t first = 0; first < draws && !found_.unsearched; first += length) {
            const std::size_t last = std::min(first + length, draws) - 1;
            WrongPixels after = after_draw(frame_, last);
            search(first, last, before, after);
            before = std::move(after);
        }
        return std::move(found_);
    }

private:
    void search(std::size_t first, std::size_t last, const WrongPixels& before, const WrongPixels& after) {
        // In draws that are made: enough for each of a thousand to start a difference.
        constexpr std::size_t most_work = 600'000;
        const Growth growth = growth_of(before, after);
        if (growth.fresh + growth.changed == 0 || found_.unsearched) return;
        if (first == last) return judge(first, before, growth);
        if (work_ > most_work) {
            found_.unsearched = first;
            return;
        }
        const std::size_t middle = first + (last - first) / 2;
        const WrongPixels between = after_draw(frame_, middle);
        search(first, middle, before, between);
        search(middle + 1, last, between, after);
    }

    void judge(std::size_t index, const WrongPixels& before, Growth growth) {
        Frame frame = frame_;
        frame.culled.assign(plan_.draws.size(), true);
        frame.culled[index] = false;
        const WrongPixels wrong = after_draw(frame, index, false);
        const bool alone = wrong.vertices > 0 || std::ranges::any_of(wrong.images, [](const auto& image) {
                               return !image.empty();
                           });
        if (alone || (growth.fresh > 0 && !reads_what_differs(plan_.draws[index], before)))
            found_.draws.push_back({index, growth.fresh + (alone ? growth.changed : 0), alone});
    }

    [[nodiscard]] bool reads_what_differs(const Draw& draw, const WrongPixels& wrong) const {
        for (const TextureBinding& texture : draw.bindings.textures)
            for (std::size_t image = 0; image < images_.size(); ++image)
                if (const std::size_t* const target = std::get_if<std::size_t>(&texture.source);
                    target != nullptr && *target == images_[image].target && !wrong.images[image].empty())
                    return true;
        return wrong.vertices > 0 && reads_earlier_work(draw);
    }

    WrongPixels after_draw(const Frame& frame, std::size_t last, bool with_history = true) {
        const int earlier = plan_.has_history && with_history ? inspected_.input.index : 0;
        work_ += (with_history ? last + 1 : 1) + earlier * plan_.draws.size();
        inspected_.note_progress();
        for (const Api api : {Api::gl, Api::vk}) {
            Renderer& renderer = inspected_.session.require(api);
            renderer.rewind();
            for (int index = 0; index < earlier; ++index) renderer.draw(frame_of(inspected_, index), {});
            renderer.draw(frame, {.last_draw = last});
        }
        const FrameOutput gl = read_output(inspected_.session, Api::gl, plan_, images_);
        const FrameOutput vk = read_output(inspected_.session, Api::vk, plan_, images_);
        WrongPixels wrong{.vertices = compare_captures(plan_, gl.captures, vk.captures).beyond_tolerance};
        for (std::size_t image = 0; image < images_.size(); ++image)
            wrong.images.push_back(
                pixels_beyond(gl.images[image], vk.images[image], images_[image].threshold));
        return wrong;
    }

    static std::vector<WrongPixels::Pixel> pixels_beyond(const Image& gl, const Image& vk,
                                                         const Threshold& threshold) {
        const std::size_t size = gl.pixel_bytes();
        const auto hash = [size](const Image& image, std::size_t number) {
            return std::hash<std::string_view>()(
                {reinterpret_cast<const char*>(&image.bytes[number * size]), size});
        };
        std::vector<WrongPixels::Pixel> pixels;
        RowDifferences rows(gl.view(), vk.view(), threshold);
        for (int y = 0; y < gl.height; ++y) {
            for (const PixelDelta& each : rows.row(y)) {
                const std::size_t number = static_cast<std::size_t>(y) * gl.width + each.x;
                if (each.beyond) pixels.push_back({number, hash(gl, number) * 31 + hash(vk, number)});
            }
        }
        return pixels;
    }

    const InspectedFrame& inspected_;
    const Plan& plan_;
    ComparedImages images_;
    Frame frame_;
    std::size_t work_ = 0;
    DrawChanges found_;
};

}  // namespace

DrawChanges find_draw_changes(const InspectedFrame& inspected, const Experiment& on_vulkan,
                              const ComparedImages& images) {
    return DrawSearch(inspected, on_vulkan, images).run();
}

InspectedFrame with_draw_alone(const InspectedFrame& inspected, std::size_t draw) {
    Plan plan = *inspected.plan;
    plan.draws = {inspected.draw(draw)};
    plan.uniform_words = frame_of(inspected, inspected.input.index).words;
    plan.rules.reset();
    plan.has_history = false;
    for (Step& step : plan.steps)
        if (Pass* const pass = std::get_if<Pass>(&step))
            pass->draws.assign(std::ranges::count(pass->draws, draw), 0);
    return {inspected.session,
            std::make_shared<const Plan>(std::move(plan)),
            {},
            inspected.conventions,
            inspected.on_progress};
}

}  // namespace gsplay::inspection
