#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "app/window/state/sketch.hpp"
#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Course, AnExerciseIsNotYetSolvedUntilItIsAndMayBeMoved) {
    const SceneFolder folder;
    const Finished made = folder.gsplay({"new", "mine", "--exercise", "1"});
    ASSERT_EQ(made.exit_code, 0) << made;
    EXPECT_THAT(made.out, HasSubstr("red 255, green 153, blue 51"));
    std::filesystem::rename(folder / "mine", folder / "handed in");
    std::string scene = contents(folder / "handed in/scene.toml");
    EXPECT_THAT(scene, Not(HasSubstr("0.6")));

    const Finished before = folder.gsplay({"compare", "handed in", "--max-delta", "255"});
    EXPECT_EQ(before.exit_code, 1) << before;
    EXPECT_THAT(before.out, HasSubstr("not yet"));
    folder.write("handed in/scene.toml", scene.erase(scene.find("clear =")) + "clear = [1, 0.6, 0.2]\r\n");
    const Finished after = folder.gsplay({"compare", "handed in", "--json", "--strict", "--validate"});
    EXPECT_EQ(after.exit_code, 0) << after;
    EXPECT_EQ(scenes_of(after)[0]["solved"], true);
}

TEST(Course, NewRefusesWhatIsNoExerciseAndKeepsAnAnswer) {
    const SceneFolder folder;
    EXPECT_EQ(folder.gsplay({"new", "a", "--exercise", "77"}).exit_code, 2);
    EXPECT_EQ(folder.gsplay({"new", "a", "--solved"}).exit_code, 2);
    EXPECT_EQ(folder.gsplay({"new", "a", "--exercise", "4", "--from", "5"}).exit_code, 2);
    EXPECT_FALSE(std::filesystem::exists(folder / "a"));
    ASSERT_EQ(folder.gsplay({"new", "a", "--exercise", "4"}).exit_code, 0);
    EXPECT_EQ(folder.gsplay({"new", "a", "--exercise", "4", "--solved"}).exit_code, 2);
    EXPECT_THAT(contents(folder / "a/houses.geom"), HasSubstr("max_vertices = 5"));
    ASSERT_EQ(folder.gsplay({"new", "free", "--from", "a"}).exit_code, 0);
    EXPECT_THAT(contents(folder / "free/scene.toml"), Not(HasSubstr("lesson =")));
}

TEST(Against, GoesOnPastAnAnswerThatDoesNotEnd) {
    const SceneFolder folder;
    const Finished marked = folder.gsplay({"compare", folder.slow_scene("slow.toml"), "1", "--against", "1",
                                           "--timeout", "5", "--size", "1024x1024", "--json"});
    EXPECT_THAT(verdicts_of(marked), ElementsAre("error", "identical")) << marked;
    EXPECT_THAT(diagnostic_ids(scenes_of(marked)[0]), ElementsAre("timed-out"));
}

TEST(Against, TakesAnyTwoScenesAndRefusesAGoalThatDoesNotLoad) {
    const SceneFolder folder;
    const Finished marked = folder.gsplay({"compare", "30", "6", "--against", "5", "--json"});
    EXPECT_EQ(marked.exit_code, 1) << marked;
    EXPECT_THAT(verdicts_of(marked), ElementsAre("identical", "different"));
    folder.write("bad.toml", "clear = 7\n");
    const Finished refused = folder.gsplay({"compare", "5", "6", "--against", "bad.toml"});
    EXPECT_EQ(refused.exit_code, 2);
    EXPECT_THAT(refused.err, HasSubstr("bad.toml:1"));
    EXPECT_EQ(refused.out, "");
}

TEST(Against, AFolderWithNoSceneGetsAMarkToo) {
    const SceneFolder folder;
    folder.write("goal.toml", "size = [8, 8]\nclear = [0, 0, 1]\n");
    folder.write("class/one/scene.toml", "size = [8, 8]\nclear = [0, 0, 1]\n");
    folder.write("class/two/a.vert", "");
    const Finished marked = folder.gsplay({"compare", "class", "--against", "goal.toml", "--json"});
    EXPECT_THAT(verdicts_of(marked), ElementsAre("identical", "error")) << marked;
    EXPECT_THAT(diagnostic_ids(scenes_of(marked)[1]), ElementsAre("no-scenes"));
}

TEST(Against, ASolutionThatATeacherHasChangedIsTheGoal) {
    const SceneFolder folder;
    folder.write("goal.toml", "lesson = 1\nsize = [8, 8]\nclear = [0, 0, 1]\n");
    folder.write("blue.toml", "lesson = 4\nsize = [8, 8]\nclear = [0, 0.008, 1]\n");
    folder.write("stock.toml", "lesson = 1\nsize = [8, 8]\nclear = [1, 0.6, 0.2]\n");
    EXPECT_THAT(verdicts_of(folder.gsplay(
                    {"compare", "blue.toml", "stock.toml", "--against", "goal.toml", "--json"})),
                ElementsAre("close", "different"));
}

TEST(Sketch, AHouseIsThreeTrianglesWithItsVerticesNumberedInOrder) {
    const SceneFolder folder;
    ASSERT_EQ(folder.gsplay({"emitted", "4", "--primitive", "0", "-o", "house.svg"}).exit_code, 0);
    const std::string svg = contents(folder / "house.svg");
    const window::Sketch sketch = window::from_svg(svg);
    EXPECT_EQ(to_svg(sketch), svg);
    EXPECT_EQ(svg, contents(source_folder() / "docs/gallery/04-houses.svg"));
    const auto place_of = [&](const std::string& text) {
        const auto found = std::ranges::find(sketch, text, &window::SketchShape::text);
        return found == sketch.end() ? throw std::runtime_error("no " + text) : found->points.front();
    };
    EXPECT_LT(place_of("In: 1 point").x, place_of("Out: 3 triangles").x);
    EXPECT_LT(place_of("1").x, place_of("2").x);
    EXPECT_LT(place_of("3").y, place_of("1").y);
    EXPECT_LT(place_of("5").y, place_of("4").y);
}

}  // namespace
}  // namespace gsplay::test
