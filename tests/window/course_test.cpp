#include "tests/window/support/playing.hpp"

namespace gsplay::test {
namespace {

using Learning = Playing;

TEST_F(Learning, OneButtonMakesACopyWhoseGoalShowsAndWhoseSavesAreMarked) {
    constexpr Rgb purple{209, 95, 238};
    constexpr Rgb goal{255, 153, 51};
    start({"1", "--size", "80x60", "--window-size", "1000x540"});
    press({"l"});
    ASSERT_TRUE(shows_at({530, 487}, {0x4b, 0x42, 0x8f}));
    click({530, 487});
    EXPECT_TRUE(prints("exercise 1: not yet"));
    EXPECT_TRUE(shows_at({3, 400}, {0x0f, 0x11, 0x18})) << "the source pane opens";
    press({"s"});
    EXPECT_TRUE(shows_at({125, 235}, purple));
    EXPECT_TRUE(shows_at({375, 235}, goal));
    EXPECT_TRUE(falls_idle());

    std::string scene = contents(folder / "exercise-01-clear/scene.toml");
    write({{"exercise-01-clear/scene.toml", scene.erase(scene.find("clear =")) + "clear = [1, 0.6, 0.2]\n"}});
    EXPECT_TRUE(prints("exercise 1: solved"));
    EXPECT_TRUE(shows_at({125, 235}, goal));

    // Back to the example, and to the answer again, which the button leaves as it is.
    click({530, 487});
    EXPECT_TRUE(is_titled("01-clear: "));
    ASSERT_TRUE(shows_at({125, 265}, purple));
    click({530, 487});
    EXPECT_TRUE(prints("exercise 1: solved", 2));
    press({"s", "Right"});
    EXPECT_TRUE(is_titled("02-points: "));
    close();
}

}  // namespace
}  // namespace gsplay::test
