#include <gtest/gtest.h>

#include "app/options/scenes.hpp"
#include "tests/support/drawing.hpp"
#include "tools/bench/houses.hpp"
#include "tools/bench/timing.hpp"

namespace gsplay::bench {
namespace {

TEST(Bench, EveryMethodDrawsTheSameHouses) {
    Session& session = test::session();
    std::vector<Image> pictures;
    for (const HouseScene& scene : {HouseScene{4, HouseMethod::geometry_shader, false, {64, 64}},
                                    HouseScene{4, HouseMethod::geometry_shader, true, {64, 64}},
                                    HouseScene{4, HouseMethod::vertex_buffer, false, {64, 64}},
                                    HouseScene{4, HouseMethod::instancing, false, {64, 64}}}) {
        Diagnostics diagnostics;
        const std::shared_ptr<const Plan> plan = plan_houses(scene, data_folder() / "shaders", session);
        ASSERT_TRUE(session.load(plan, {}, diagnostics)) << to_text(diagnostics);
        for (const Api api : {Api::gl, Api::vk}) {
            const FrameTiming timing = time_frames(session.require(api), *plan, {.frames = 3, .seconds = 0});
            EXPECT_EQ(timing.frames, 3);
            EXPECT_EQ(timing.primitives, 12U);
            pictures.push_back(session.read(api, 0));
        }
        session.collect_validation(diagnostics);
        EXPECT_EQ(to_text(diagnostics), "");
    }
    for (const Image& picture : pictures) EXPECT_TRUE(picture == pictures.front());
    // The first house stands at (-0.5, -0.5), in the colour (1/3, 1/5, 1/17).
    EXPECT_EQ(test::pixel(pictures.front(), 16, 48), (test::Rgb{85, 51, 15}));
    EXPECT_EQ(test::pixel(pictures.front(), 32, 48), (test::Rgb{0, 0, 0}));
}

TEST(Bench, PercentilesGoByNearestRank) {
    EXPECT_EQ(percentile({5, 1, 3}, 50), 3);
    EXPECT_EQ(percentile({20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}, 95), 19);
    EXPECT_EQ(percentile({7}, 95), 7);
}

}  // namespace
}  // namespace gsplay::bench
