#include "app/window/state/timeline.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace gsplay::test {
namespace {

using testing::HasSubstr;
using window::Timeline;

/// Frames whose steps take these milliseconds, one after another but for the device's.
std::vector<PresentTimes> frames_taking(std::array<double, 6> milliseconds, int count, double start = 0) {
    std::vector<PresentTimes> frames(count);
    for (int number = 0; number < count; ++number) {
        frames[number].number = number;
        for (std::size_t step = 0; step < milliseconds.size(); ++step) {
            frames[number].steps.at(step) = {start, start + milliseconds.at(step) / 1000};
            if (step < 5) start += milliseconds.at(step) / 1000;
        }
    }
    return frames;
}

std::string diagnosis_of(std::array<double, 6> milliseconds) {
    Timeline timeline;
    timeline.add(frames_taking(milliseconds, 8));
    return timeline.diagnosis();
}

TEST(Timeline, GivesTheMeansOfTheLastFrames) {
    Timeline timeline;
    timeline.add(frames_taking({1, 10, 2, 0.5, 0.5, 3}, 40));
    ASSERT_EQ(timeline.shown().size(), Timeline::frames_kept);
    EXPECT_EQ(timeline.shown().back().number, 39U);
    EXPECT_NEAR(timeline.seconds_a_frame(), 0.014, 1e-9);
    EXPECT_NEAR(timeline.seconds_in(PresentStep::acquire), 0.010, 1e-9);
}

TEST(Timeline, SaysWhoSetsThePace) {
    EXPECT_THAT(diagnosis_of({0, 0, 20, 0, 1, 5}), HasSubstr("The CPU sets"));
    EXPECT_THAT(diagnosis_of({0, 15, 1, 0, 0, 1}), HasSubstr("The display sets the pace: acquire"));
    EXPECT_THAT(diagnosis_of({19, 0, 1, 0, 0, 20}), HasSubstr("for the device at the fence"));
    EXPECT_THAT(diagnosis_of({0, 0, 1, 0, 21, 20}), HasSubstr("for the device in present"));
}

TEST(Timeline, StandsStillWhileHeld) {
    Timeline timeline;
    timeline.add(frames_taking({0, 0, 2, 0, 0, 0}, 4));
    timeline.held = true;
    timeline.add(frames_taking({0, 0, 9, 0, 0, 0}, 4, 10));
    EXPECT_NEAR(timeline.seconds_a_frame(), 0.002, 1e-9);
    timeline.held = false;
    timeline.add({});
    EXPECT_NEAR(timeline.seconds_a_frame(), 0.009, 1e-9);
}

}  // namespace
}  // namespace gsplay::test
