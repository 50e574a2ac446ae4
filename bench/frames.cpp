#include <fmt/core.h>

#include "app/options/scenes.hpp"
#include "app/window/state/live_pictures.hpp"
#include "bench/bare.hpp"
#include "bench/table.hpp"
#include "tools/bench/houses.hpp"
#include "tools/bench/timing.hpp"
#include "vk/device.hpp"

namespace gsplay::bench {
namespace {

/// A run of frames with no wait between them. It gives the seconds of one.
template <typename DrawOne, typename Finish>
Trial frame_run(int frames, DrawOne draw, Finish finish) {
    return [=] {
        return seconds_of([&] {
                   for (int frame = 0; frame < frames; ++frame) draw();
                   finish();
               }) /
               frames;
    };
}

Trial renderer_run(int frames, Renderer& renderer, const Plan& plan) {
    return frame_run(
        frames, [&] { renderer.draw(evaluate(plan, {}), {}); }, [&] { renderer.finish(); });
}

/// Where a scene culls other draws in each frame, Vulkan records its commands `anew`.
Trial submission(Renderer& renderer, const Plan& plan, bool anew) {
    return [&, anew, past_the_end = plan.draws.size()]() mutable {
        renderer.finish();
        past_the_end += anew ? 1 : 0;
        return seconds_of([&] { renderer.draw(evaluate(plan, {}), {.last_draw = past_the_end}); });
    };
}

/// What the window does for each frame that it compares, against drawing the two one after the other.
void measure_live_comparison(Session& session) {
    const std::shared_ptr<const Plan> plan =
        plan_houses({.houses = 200'000, .size = {1920, 1080}}, data_folder() / "shaders", session);
    load_or_throw(session, plan);
    window::LivePictures live(session);
    const Trial compared = [&] {
        live.release();
        live.start(plan);
        return seconds_of([&] {
            live.submit({});
            live.collect();
            if (live.verdict(false).value().kind != Verdict::identical)
                throw std::runtime_error("the two APIs drew different houses");
        });
    };
    const Trial gl = renderer_run(1, *session.gl(), *plan);
    const Trial vk = renderer_run(1, *session.vk(), *plan);
    const Medians seconds = alternate(201, compared, [&] { return gl() + vk(); });
    const double more = (seconds.ours - seconds.theirs) * 1e3;
    print_row("a compared frame at 1080p", "the two drawn apart",
              fmt::format("{:.2f} ms", seconds.ours * 1e3), fmt::format("{:.2f} ms", seconds.theirs * 1e3),
              fmt::format("{:+.2f} ms", more), "+2 ms", more <= 2);
}

}  // namespace

void measure_frames(const Setting& /*setting*/) {
    vulkan::Instance instance(false);
    vulkan::Device device(instance, {.for_timing = true});
    Session session({.vk_device = &device});
    const bool gpu = !device.info.software;
    for (const HouseScene& scene :
         {HouseScene{.houses = 200'000}, HouseScene{.houses = 2'000, .draw_each = true}}) {
        const std::shared_ptr<const Plan> plan = plan_houses(scene, data_folder() / "shaders", session);
        load_or_throw(session, plan);
        const std::string work = scene.draw_each ? "2,000 draws" : "200,000 houses";
        const int frames = gpu ? 100 : scene.draw_each ? 6 : 2;
        for (const Api api : {Api::gl, Api::vk}) {
            const std::unique_ptr<BareLoop> bare =
                api == Api::gl ? bare_gl(*plan) : bare_vk(*plan, device, session.compiler());
            const Medians seconds = alternate(31, renderer_run(frames, session.require(api), *plan),
                                              frame_run(
                                                  frames, [&] { bare->draw(); }, [&] { bare->finish(); }));
            if (bare->picture() != session.read(api, 0))
                throw std::runtime_error("the bare loop drew another picture");
            print_ratio(fmt::format("a frame of {} on {}", work, name_of(api)), "a bare loop", seconds, 1.05);
        }
        if (gpu && scene.draw_each)
            for (const bool anew : {false, true})
                print_ratio(
                    anew ? "the same, recorded anew in each frame" : "Vulkan's CPU time for 2,000 draws",
                    "our OpenGL's",
                    alternate(501, submission(*session.vk(), *plan, anew),
                              submission(*session.gl(), *plan, anew)),
                    0.5);
        else if (gpu)
            print_ratio("Vulkan's frame of 200,000 houses", "our OpenGL's",
                        alternate(31, renderer_run(frames, *session.vk(), *plan),
                                  renderer_run(frames, *session.gl(), *plan)),
                        1.05);
    }
    if (gpu)
        measure_live_comparison(session);
    else
        print_not_measured("Vulkan against OpenGL, and a compared frame", "they need a GPU");
}

}  // namespace gsplay::bench
