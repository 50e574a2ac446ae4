#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "app/window/source/outside_editor.hpp"
#include "app/window/source/own_copy.hpp"
#include "app/window/state/step_names.hpp"
#include "app/window/state/stepper.hpp"
#include "app/window/state/target_pictures.hpp"

#include "tests/support/places.hpp"
#include "tests/unit/scene/planned.hpp"

namespace gsplay::window {
namespace {

using test::contents;
using test::Scratch;
using testing::ElementsAre;

std::string with_typed(std::string_view bytes, std::string_view before, std::string_view typed) {
    std::string text = editable_text(bytes);
    return saved_bytes(text.insert(text.find(before), typed), bytes);
}

RC_GTEST_PROP(SourceText, AnyBytesComeBackAsTheyWere, ()) {
    const auto pieces = *rc::gen::container<std::vector<std::string>>(
        rc::gen::oneOf(rc::gen::element<std::string>("\r", "\n", "\r\n", "\xef\xbb\xbf", "é", "⠁", "😀",
                                                     "\xed\xa0\x80", "\xe2"),
                       rc::gen::arbitrary<std::string>()));
    std::string bytes;
    for (const std::string& piece : pieces) bytes += piece;
    RC_ASSERT(saved_bytes(editable_text(bytes), bytes) == bytes);
}

TEST(SourceText, AnEditKeepsTheMarkTheLineEndsAndTheBytesThatAreNotUtf8) {
    EXPECT_EQ(editable_text("\xef\xbb\xbfé\r\ny\rz"), "é\ny\nz");
    EXPECT_EQ(with_typed("\xef\xbb\xbfx\r\ny\r\n", "y", "new\n"), "\xef\xbb\xbfx\r\nnew\r\ny\r\n");
    EXPECT_EQ(with_typed("a\r\nb\nc\r\nd", "c", "new\n"), "a\r\nb\nnew\r\nc\r\nd");
    EXPECT_EQ(with_typed("x; // gr\xfcn 😀\n", "; //", " = 1"), "x = 1; // gr\xfcn 😀\n");
    EXPECT_EQ(with_typed({"\xff\xfex\0\r\0\n\0", 8}, "x", "é\n"),
              std::string("\xff\xfe\xe9\0\r\0\n\0x\0\r\0\n\0", 14));
    EXPECT_EQ(saved_bytes("A\nnew\nb\nC\n", "a\r\nb\nc\r\n"), "A\r\nnew\r\nb\nC\r\n");
}

TEST(SourceText, MarksMoveWithTheirLines) {
    const LineChange change(lines_of("a\nb\nc"), lines_of("a\nB\nB\nc"));
    EXPECT_THAT((std::array{change.new_line(1), change.new_line(2), change.new_line(3)}),
                ElementsAre(1, 0, 4));
}

TEST(SourceText, EachKindOfWordIsToldApartEvenWhenHalfTyped) {
    const std::string text = "#if in vec2 gl_Layer f(1.5e-3-x) EmitVertex // in\nin /* in";
    std::string kinds;
    for (const Syntax kind : glsl_syntax(text)) kinds += ".cdktbfens"[static_cast<int>(kind)];
    EXPECT_EQ(kinds, "ddd.kk.tttt.bbbbbbbb.f.nnnnnn....eeeeeeeeee.ccccc.kk.ccccc");
}

TEST(SourceFiles, TypedTextHasADraftUntilItIsSavedAndNoOtherDraftIsTouched) {
    const Scratch folder;
    folder.write("a.frag.unsaved", "from last time");
    SourceFile file(folder.write("a.frag", "one\r\n"), folder.path());
    file.type("one\ntwo\n");
    EXPECT_EQ(contents(folder / "a.frag.unsaved-2"), "one\r\ntwo\r\n");
    EXPECT_TRUE(file.save());
    EXPECT_EQ(contents(folder / "a.frag"), "one\r\ntwo\r\n");
    EXPECT_FALSE(file.edited());
    EXPECT_FALSE(std::filesystem::exists(folder / "a.frag.unsaved-2"));
    EXPECT_EQ(contents(folder / "a.frag.unsaved"), "from last time");
}

TEST(SourceFiles, AChangeOutsideIsTakenUpOrElseStopsTheSave) {
    const Scratch folder;
    SourceFile file(folder.write("a.frag", "one\n"), folder.path());
    folder.write("a.frag", "two\n");
    file.refresh();
    EXPECT_EQ(file.text(), "two\n");

    file.type("mine\n");
    folder.write("a.frag", "six\n");  // Of the same size, and with no `refresh` since.
    EXPECT_FALSE(file.save());
    EXPECT_EQ(contents(folder / "a.frag"), "six\n");
    EXPECT_EQ(file.text(), "mine\n");
    EXPECT_EQ(contents(file.set_aside()), "mine\n");
    EXPECT_EQ(file.text(), "six\n");

    file.type("again\n");
    std::filesystem::remove(folder / "a.frag");
    EXPECT_FALSE(file.save());
    EXPECT_EQ(contents(file.draft()), "again\n");
}

TEST(SourceFiles, WhatIsNotTextCannotBeTypedInto) {
    const Scratch folder;
    EXPECT_THAT(SourceFile(folder.write("a.frag", std::string("x\0\0y", 4)), folder.path()).why_read_only(),
                testing::HasSubstr("binary"));
}

TEST(SourceFiles, TypedTextGoesToItsOwnPlaceInACopyWithTheCopysIncludes) {
    const Scratch folder;
    SourceFile file(folder.write("a.frag", "#include \"../lib/hue.glsl\"\nold\n"), folder.path());
    file.type("// new\n#include \"../lib/hue.glsl\"\nnew\n");
    FolderContents copy{{"a.frag", "another\n"}, {"2-a.frag", "#include \"hue.glsl\"\nold\n"}};
    EXPECT_EQ(carry_into_copy(file, copy), "2-a.frag");
    EXPECT_EQ(copy, (FolderContents{{"a.frag", "another\n"},
                                    {"2-a.frag", "// new\n#include \"hue.glsl\"\nnew\n"}}));
}

TEST(OutsideEditor, EachEditorGetsTheLineInItsOwnWayAndTheFileAsOneArgument) {
    const std::filesystem::path file = "-a; $(b) 'c'.frag";
    const std::string whole = std::filesystem::absolute(file).string();
    EXPECT_THAT(editor_commands("'/opt/my tools/code' -r", file, 7),
                ElementsAre(ElementsAre("/opt/my tools/code", "-r", "--goto", whole + ":7")));
    EXPECT_THAT(editor_commands("kate", file, 7), ElementsAre(ElementsAre("kate", "--line", "7", whole)));
    EXPECT_THAT(editor_commands("unheard-of", file, 7), ElementsAre(ElementsAre("unheard-of", whole)));
    EXPECT_THAT(editor_commands("vim", file, 7).front(),
                ElementsAre("x-terminal-emulator", "-e", "vim", "+7", whole));
}

TEST(Stepping, ACallHasItsOwnVariablesAndAGlobalOutlastsIt) {
    const auto real = [](const char* name, double value, bool global = false) {
        return inspection::TracedValue{.name = name, .values = {value}, .global = global};
    };
    const inspection::Trace trace{
        .steps = {
            {.where = {"a", 9}, .function = "main", .sets = {real("x", 1)}, .calls = "f"},
            {.where = {"a", 2}, .function = "f", .depth = 1, .sets = {real("x", 2), real("g", 3, true)}},
            {.where = {"a", 9}, .function = "main", .sets = {real("y", 4)}}}};
    const auto numbers = [](const std::vector<Moment::Variable>& variables) {
        std::string text;
        for (const Moment::Variable& variable : variables)
            text += fmt::format("{}={} ", variable.value->name, variable.value->values[0]);
        return text;
    };
    EXPECT_EQ(numbers(moment_of(trace, 1).locals), "x=2 ");
    EXPECT_THAT(moment_of(trace, 1).calls, ElementsAre("main", "f"));
    const Moment last = moment_of(trace, 2);
    EXPECT_EQ(numbers(last.locals) + numbers(last.globals), "x=1 y=4 g=3 ");
    EXPECT_THAT(last.last_runs.at({"a", 9}), ElementsAre(0, 2));
}

TEST(Stepping, ACornerOfAPrimitiveIsAVertexOfAnInstance) {
    Plan plan;
    plan.draws.push_back({.topology = Topology::triangle_fan, .first = 10, .count = 4, .instances = 3});
    const inspection::TraceRequest request =
        request_for(plan, {.stage = Stage::vertex, .primitive = 5, .corner = 2});
    EXPECT_EQ(request.vertex, 13);
    EXPECT_EQ(request.instance, 2);
}

TEST(StepNames, APassIntoAPartOfATargetIsNamedAfterThatTargetAndItsCopiesAreLeftOut) {
    const test::Planned planned =
        test::plan_text("[targets]\nchain = { size = 4, levels = 2 }\nsky = { kind = 'cube', size = 2 }\n" +
                        test::triangle_draw + "target = { name = 'chain', level = 1 }\n" +
                        test::triangle_draw + "target = { name = 'sky', layer = 4 }\n");
    std::vector<std::string> texts;
    for (const std::size_t step : scenes_own_steps(planned.plan.value()))
        texts.push_back(step_text(*planned.plan, step));
    EXPECT_THAT(texts, testing::IsSupersetOf({"Pass into chain level 1", "Pass into sky +Z"}));
    EXPECT_THAT(texts, testing::Each(testing::Not(testing::HasSubstr("working"))));
}

TEST(TargetSheets, LayersStandInReadingOrderThoughTheyAreReadLastFirst) {
    Image stacked(ImageLayout{1, 6, 1});
    stacked.bytes = {30, 31, 20, 21, 10, 11};
    const Sheet all({1, 2}, 3, std::nullopt);
    EXPECT_THAT(all.arrange(stacked.view(), 3).bytes, ElementsAre(10, 20, 11, 21, 30, 0, 31, 0));
    EXPECT_EQ(all.texel_at({0, 3}), std::pair(2, glm::ivec2(0, 1)));
    EXPECT_EQ(all.texel_at({1, 3}), std::nullopt);
    EXPECT_THAT(Sheet({1, 2}, 3, 1).arrange(stacked.view(), 3).bytes, ElementsAre(20, 21));
    EXPECT_EQ(Sheet({4096, 4096}, 6, std::nullopt).size(), glm::ivec2(4095, 2730));
}

}  // namespace
}  // namespace gsplay::window
