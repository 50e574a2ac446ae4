#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "app/options/scenes.hpp"
#include "app/window/state/live_course.hpp"
#include "app/window/state/uniforms.hpp"
#include "common/image/pixels.hpp"
#include "tests/support/drawing.hpp"
#include "tests/support/places.hpp"
#include "tools/course/exercise.hpp"
#include "tools/course/marking.hpp"

namespace gsplay::test {
namespace {

using course::Version;
using testing::HasSubstr;

struct Typed {
    std::string file;
    std::string was;
    std::string text;
};

course::Mark mark_copy(int number, Version version, const std::vector<Typed>& edits = {},
                       const SceneOptions& options = {}) {
    Session& open = session();
    const course::Lesson lesson = course::read_lesson(source_folder(), number);
    FolderContents files = exercise_folder(lesson, version, open.assets());
    for (const Typed& edit : edits)
        files.at(edit.file).replace(files.at(edit.file).find(edit.was), edit.was.size(), edit.text);
    const Scratch folder;
    write_folder(folder.path(), files, false);
    const Loaded loaded = open.prepare({.files = {folder / "scene.toml"}}, options);
    if (!loaded.plan) throw std::runtime_error(to_text(loaded.diagnostics));
    EXPECT_EQ(loaded.scene->lesson, number);
    if (version == Version::solution && edits.empty()) {
        EXPECT_EQ(to_text(loaded.diagnostics), "");
    }
    return course::mark(open, loaded.plan, course::goal_of(open, lesson, *loaded.plan, options));
}

std::vector<int> numbers_of(const std::vector<SceneRef>& scenes) {
    std::vector<int> numbers(scenes.size());
    std::ranges::transform(scenes, numbers.begin(), window::lesson_number_of);
    return numbers;
}

class Exercises : public testing::TestWithParam<int> {};

TEST_P(Exercises, TheStartFailsAndTheSolutionPasses) {
    const SceneOptions quick{.size = glm::ivec2(120, 90)};
    const course::Mark start = mark_copy(GetParam(), Version::start, {}, quick);
    EXPECT_EQ(start.verdict, Verdict::different);
    const course::Mark solution = mark_copy(GetParam(), Version::solution, {}, quick);
    EXPECT_EQ(solution.verdict, Verdict::identical) << solution.reason;
    EXPECT_TRUE(solution.drawn > 0 || GetParam() == 1);
    EXPECT_GE(course::read_lesson(source_folder(), GetParam()).exercise.hints.size(), 2U);
}

INSTANTIATE_TEST_SUITE_P(Lesson, Exercises, testing::ValuesIn(numbers_of(lesson_scenes())),
                         testing::PrintToStringParamName());

TEST(Course, ItsChaptersHoldEveryLessonOnceAndInOrder) {
    std::vector<int> listed;
    for (const course::Chapter& chapter : course::read_contents(source_folder()).chapters)
        listed.insert(listed.end(), chapter.lessons.begin(), chapter.lessons.end());
    EXPECT_EQ(listed, numbers_of(lesson_scenes()));
}

TEST(Course, APassageIsWholeLinesAndMustBeTheOnlyOne) {
    const std::string text = "one\n  two {\n  three\n}\nthree";
    EXPECT_EQ(course::find_passage({"f", "two", "}"}, text), std::pair(std::size_t{4}, std::size_t{18}));
    EXPECT_EQ(course::find_passage({"f", "ne"}, text), std::pair(std::size_t{0}, std::size_t{4}));
    EXPECT_THROW(course::find_passage({"f", "three"}, text), Refusal);
    EXPECT_THROW(course::find_passage({"f", "four"}, text), Refusal);
    EXPECT_THROW(course::find_passage({"f", "two", "one"}, text), Refusal);
}

struct Answer {
    int lesson = 0;
    std::vector<Typed> edits;  ///< Of the solution.
    std::string says{};
};

course::Mark mark_of(const Answer& answer) {
    const bool is_slow = answer.lesson >= 8 && answer.lesson <= 29;
    return mark_copy(answer.lesson, Version::solution, answer.edits,
                     {.size = is_slow ? std::optional(glm::ivec2(320, 240)) : std::nullopt});
}

TEST(Marking, PassesARightAnswerThatIsWrittenAnotherWay) {
    const std::vector<Answer> answers{
        {3,
         {{"lines.geom", "- vec4(0.0, 0.1", "- vec4(0.0, -0.1"},
          {"lines.geom", "+ vec4(0.0, 0.1", "+ vec4(0.0, -0.1"}}},
        {4,
         {{"houses.geom", "corner(0.16, 0.2);\n    corner(0.08, 0.4);",
           "corner(0.08, 0.4);\n    corner(0.16, 0.2);"}}},
        {7,
         {{"pinwheel.geom", "time * (gl_PrimitiveIDIn % 2 == 0 ? speed : -speed)",
           "mod(time * speed * float(1 - 2 * (gl_PrimitiveIDIn & 1)), 6.28319)"}}},
        {10,
         {{"facets.geom", "mix((a + b + c) / 3.0, gl_in[i].gl_Position.xyz, 0.8)",
           "gl_in[i].gl_Position.xyz * 0.8 + (c + b + a) * 0.0666667"}}},
        {16, {{"billboard.geom", "corner & 1, corner >> 1", "corner >> 1, 1 - (corner & 1)"}}},
        {27,
         {{"step.geom", "vec3(-0.6, 1.5", "vec3(0.2 * 3.0, 1.5"},
          {"step.geom", "vec3(0.6, 1.5", "vec3(-0.6, 1.5"}}},
        {35,
         {{"vk-tree.geom", "    gl_Position.y = -gl_Position.y;\n", ""},
          {"vk-tree.geom", "right, up, 0.0", "right, -up, 0.0"},
          {"vk-flat.vert", "(position,", "(position.x, -position.y,"}}}};
    for (const Answer& answer : answers) {
        const course::Mark mark = mark_of(answer);
        EXPECT_GE(mark.verdict, Verdict::close) << answer.lesson << ": " << mark.reason;
    }
}

TEST(Marking, FailsANearMissAndSaysHow) {
    const std::vector<Answer> answers{
        {1, {{"scene.toml", "0.6, 0.2", "0.62, 0.2"}}, "255 158 51 and the goal's is 255 153 51"},
        // Four chimneys, 60 pixels high, are 2 pixels too wide.
        {4,
         {{"houses.geom", "0.16, 0.2", "0.165, 0.2"}, {"houses.geom", "0.16, 0.4", "0.165, 0.4"}},
         "you draw 3"},
        {4,
         {{"houses.geom", "0.16, 0.4", "0.15, 0.4"},
          {"scene.toml", "[[draw]]", "[compare]\nmax_delta = 255\nmax_pixels = 480000\n[[draw]]"}},
         "that you do not draw"},
        {4, {{"houses.geom", "    EmitVertex();", ""}}, "nothing but its clear colour"},
        {4, {{"scene.toml", "clear =", "size = [1, 1]\nclear ="}}, "your picture is 1x1"},
        {7, {{"pinwheel.geom", ": -speed", ": -1.02 * speed"}}, "it starts right"},
        {10, {{"facets.geom", "xyz, 0.8)", "xyz, 0.82)"}}, "pixels differ from the goal"},
        {27,
         {{"step.geom", "vec3(0.6, 1.5, 0.0)", "vec3(0.6, 1.5, 0.02)"}},
         "the right number of vertices, but"},
        {27, {{"step.geom", "emit(old[0].position, vec3(0.6", "//"}}, "your buffer 'sparks' holds"},
        {35, {{"scene.toml", "vk_shaders", "# vk_shaders"}}, "keep 'vk_shaders'"},
        {35, {{"vk-tree.geom", "gl_Position.y = -gl_Position.y;", ""}}, "OpenGL is right, but on Vulkan"}};
    for (const Answer& answer : answers) {
        const course::Mark mark = mark_of(answer);
        EXPECT_EQ(mark.verdict, Verdict::different) << answer.lesson << ": " << answer.says;
        EXPECT_THAT(mark.reason, HasSubstr(answer.says));
    }
}

class Sliders : public testing::TestWithParam<int> {};

TEST_P(Sliders, DrawAtBothEndsAndInTheMiddle) {
    Session& open = session();
    const Loaded loaded = open.load(examples().at(GetParam() - 1), {.size = glm::ivec2(96, 72)});
    const Plan& plan = *loaded.plan;
    const auto drawn_with = [&](const window::UniformValues& values) {
        open.draw_frame({.time = 1, .index = 1, .uniforms = values}, {.count_samples = true});
        const std::vector<std::uint64_t> samples = open.gl()->finish().samples;
        // A sky would hide that the draw in front of it is gone.
        const bool behind_sky = plan.draws.size() == 2 && plan.draws[0].count == 3 && samples[1] == 0;
        return behind_sky ? 0 : count_drawn(open.read(Api::gl, plan.screen).view(), plan.clear);
    };
    const std::size_t usual = drawn_with({});
    const Frame frame = evaluate(plan, {});
    for (const window::UniformControl& control : window::uniform_controls(plan)) {
        std::vector<double> values = control.value_in(frame);
        const std::optional<window::ValueRange> range = control.slider_range(values);
        if (!range) continue;
        for (const double share : {0.0, 0.5, 1.0}) {
            std::ranges::fill(values, range->least + share * (range->most - range->least));
            EXPECT_GT(drawn_with({{control.name, values}}), usual / 50) << control.name << " = " << values[0];
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Example, Sliders, testing::ValuesIn(numbers_of(examples())),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace gsplay::test
