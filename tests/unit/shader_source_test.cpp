#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/shader/source.hpp"
#include "tests/support/places.hpp"
#include "tests/unit/refused.hpp"

namespace gsplay::test {
namespace {

using testing::HasSubstr;
using testing::Not;

struct ShaderFiles : testing::Test {
    ShaderSource read(std::string_view text) {
        entry.file = folder.write("my shaders/a.vert", text);
        return read_shader(entry, options, files, warnings);
    }
    Diagnostic refusal(std::string_view text) {
        return refused([&] { read(text); });
    }
    void beside(const std::string& name, std::string_view text) { folder.write("my shaders/" + name, text); }

    Scratch folder;
    ShaderEntry entry;
    ShaderOptions options;
    FileSet files;
    Diagnostics warnings;
};

TEST(ShaderNames, SayTheStageInEveryUsualWayAndAnyCase) {
    for (const char* name :
         {"a.vert", "a.VS", "a.vsh", "a.vert.glsl", "a_Vert.GLSL", "vertex.glsl", "a.vert.spv"})
        EXPECT_EQ(stage_of(name), Stage::vertex) << name;
    for (const char* name : {"a.geom", "a.gs", "A.GSH", "a.frag.geom.glsl", "a_geom.glsl"})
        EXPECT_EQ(stage_of(name), Stage::geometry) << name;
    for (const char* name : {"a.frag", "1.2.fs", "a.fsh", "vert/a-frag.glsl"})
        EXPECT_EQ(stage_of(name), Stage::fragment) << name;
    for (const char* name : {"a.fragmentshader", "a.glslf", "fragment_shader.glsl", "FragmentShader.glsl"})
        EXPECT_EQ(stage_of(name), Stage::fragment) << name;
    EXPECT_EQ(stage_of("a.tesc"), Stage::tess_control);
    EXPECT_EQ(stage_of("a.tes"), Stage::tess_evaluation);
    for (const char* name :
         {"a.glsl", "convert.glsl", "vert", "a_vert.png", "a.vert.bak", "a.shader", "shader.glsl", ""})
        EXPECT_EQ(stage_of(name), std::nullopt) << name;
}

TEST_F(ShaderFiles, APlainFileIsLeftAsItIs) {
    const std::string text = "// \xed\x95\x9c\n#version 150\n\nuniform float a; /* b\nc */ // 0..1\n";
    EXPECT_EQ(read(text).text, text);
    EXPECT_TRUE(warnings.all().empty());
}

TEST_F(ShaderFiles, AByteOrderMarkAndLineEndsChangeNothing) {
    for (const char* text : {"\xef\xbb\xbf#version 330\r\n\r\nint a;", "#version 330\r\rint a;\r"})
        EXPECT_EQ(read(text).text, "#version 330\n\nint a;\n");
}

TEST_F(ShaderFiles, AShiftJisCharacterAtTheEndOfACommentDoesNotHideTheNextLine) {
    beside("b.glsl", "int b;");
    EXPECT_EQ(read("#version 330\n// \x95\x5c\r\n#include \"b.glsl\"\n").text,
              "#version 330\n// \x95\x5c \nint b;\n");
}

TEST_F(ShaderFiles, WhatCannotBeRunIsRefusedByName) {
    EXPECT_EQ(refusal(std::string("\xff\xfe#\0v", 5)).id, "utf-16");
    EXPECT_EQ(refusal(std::string("#\0v\0", 4)).id, "not-text");
    EXPECT_EQ(refusal(" \r\n").id, "empty-file");
    EXPECT_EQ(refusal("#version 300 es\n").id, "glsl-es");
    EXPECT_EQ(refusal("#version 100\n").id, "glsl-es");
    EXPECT_EQ(refusal("#version 330\n#include b.glsl\n").id, "bad-include");
    EXPECT_EQ(refusal("#version 330\nint a;\n/* b\n").where.line, 3);
}

TEST_F(ShaderFiles, NoVersionMeans330CoreWithAWarning) {
    const ShaderSource shader = read("int a;\n");
    EXPECT_EQ(shader.text, "#version 330 core\nint a;\n");
    EXPECT_EQ(shader.locate(2), (Location{entry.file, 1, "int a;"}));
    EXPECT_TRUE(warnings.has("no-version"));
}

TEST_F(ShaderFiles, DefinesAndPreludeFollowTheVersionAndTheCommandLineWins) {
    entry = {.prelude = "int p;", .defines = {"A", "B=2", "F(x)=x==1"}, .where = {"scene.toml", 7}};
    options.defines = {"B=3"};
    const ShaderSource shader = read("// c\n#version 150 /* d\n*/\nint a;\n");
    EXPECT_EQ(shader.text,
              "// c\n#version 150 /* d\n*/\n#define A 1\n#define F(x) x==1\n#define B 3\nint p;\nint a;\n");
    EXPECT_EQ(shader.locate(7), (Location{"scene.toml", 7, "int p;"}));
    EXPECT_EQ(shader.locate(8), (Location{entry.file, 4, "int a;"}));
}

TEST_F(ShaderFiles, TheScenesVersionReplacesTheFilesOwn) {
    entry.version = "330 core";
    EXPECT_EQ(read("#version 300 es\nint a;\n").text, "#version 330 core\nint a;\n");
    entry = {.prelude = "#version 150\nint p;", .defines = {"A"}};
    EXPECT_EQ(read("int a;\n").text, "#version 150\n#define A 1\nint p;\nint a;\n");
    EXPECT_TRUE(warnings.all().empty());
}

TEST_F(ShaderFiles, ADefineMustStartWithAName) {
    for (const char* define : {"=1", "1A", "A-B", "A=1\nint b;"}) {
        options.defines = {define};
        EXPECT_EQ(refusal("#version 330\n").id, "bad-define") << define;
    }
}

TEST_F(ShaderFiles, IncludedLinesAreLocatedInTheirOwnFileAndWatched) {
    beside("lib/b.glsl", "#version 330\n#include <c.glsl>\nint b;");
    const auto far = folder.write("far/c.glsl", "\xef\xbb\xbfint c;\r\n");
    options.include_folders = {folder / "far"};
    const ShaderSource shader = read(
        "#version 330\n#extension GL_GOOGLE_include_directive : require\n # include \"lib\\b.glsl\" // "
        "d\nint a;");
    EXPECT_EQ(shader.text, "#version 330\nint c;\nint b;\nint a;\n");
    EXPECT_EQ(shader.locate(2), (Location{far, 1, "int c;"}));
    EXPECT_EQ(shader.locate(3), (Location{folder / "my shaders/lib/b.glsl", 3, "int b;"}));
    EXPECT_EQ(shader.locate(4).line, 4);
    EXPECT_THAT(files, testing::IsSupersetOf({far, folder / "my shaders/lib/c.glsl"}));
}

TEST_F(ShaderFiles, AnIncludeInACommentIsNone) {
    const std::string text = "#version 330\n// #include \"x\"\n/*\n#include \"x\"\n*/\n";
    EXPECT_EQ(read(text).text, text);
}

TEST_F(ShaderFiles, AMissingIncludeFailsOnlyWhereItIsActive) {
    const Diagnostic missing = refusal("#version 330\n#include \"x.glsl\"\n");
    EXPECT_EQ(missing.id, "missing-include");
    EXPECT_EQ(missing.where.line, 2);
    EXPECT_TRUE(files.contains(folder / "my shaders/x.glsl"));
    EXPECT_THAT(read("#version 330\n#ifdef X\n#include \"x.glsl\"\n#endif\n").text,
                testing::ContainsRegex("#ifdef X\n#error [^\n]*x.glsl\n#endif"));
    beside("X.glsl", "int x;");
    EXPECT_THAT(refusal("#version 330\n#include \"x.glsl\"\n").cause, HasSubstr("X.glsl"));
}

TEST_F(ShaderFiles, ACycleIsRefusedAtTheLineThatClosesIt) {
    beside("b.glsl", "#include \"c.glsl\"\n");
    beside("c.glsl", "\n#include \"../my shaders/b.glsl\"\n");
    const Diagnostic cycle = refusal("#version 330\n#include \"b.glsl\"\n");
    EXPECT_EQ(cycle.id, "include-cycle");
    EXPECT_EQ(cycle.where.file.filename(), "c.glsl");
    EXPECT_EQ(cycle.where.line, 2);
}

TEST_F(ShaderFiles, GuardedFilesMayIncludeEachOther) {
    beside("b.glsl", "#if !defined(B)\n#define B\n#include \"c.glsl\"\nint b;\n#endif\n");
    beside("c.glsl", "#pragma once\n#include \"b.glsl\"\n#include \"c.glsl\"\nint c;\n");
    EXPECT_EQ(read("#version 330\n#include \"b.glsl\"\n#include \"c.glsl\"\n#include \"b.glsl\"\n").text,
              "#version 330\n#if !defined(B)\n#define B\nint c;\nint b;\n#endif\n");
}

TEST_F(ShaderFiles, PragmaOnceUnderAConditionIsLeftToTheDriver) {
    beside("b.glsl", "#pragma once\nint b;\n");
    const std::string guarded = "#ifndef GSPLAY_ONCE_1\n#define GSPLAY_ONCE_1\nint b;\n#endif \n";
    EXPECT_EQ(read("#version 330\n#if X\n#include \"b.glsl\"\n#endif\n#include \"b.glsl\"\n").text,
              "#version 330\n#if X\n" + guarded + "#endif\n" + guarded);
}

TEST_F(ShaderFiles, ALineDirectiveStaysOnlyWhereTheShaderReadsIt) {
    const ShaderSource shader = read("#version 330\n#line 70 \"x\"\nint a;\n");
    EXPECT_THAT(shader.text, Not(HasSubstr("#line")));
    EXPECT_EQ(shader.locate(2).line, 3);
    EXPECT_THAT(read("#version 330\n#line 70\nint a = __LINE__;\n").text, HasSubstr("#line 70"));
}

TEST_F(ShaderFiles, IncludesThatNestTooDeepOrDoubleAndDoubleAreRefused) {
    for (int level = 0; level < 40; ++level)
        beside(fmt::format("{}.glsl", level),
               fmt::format("#include \"{0}.glsl\"\n#include \"{0}.glsl\"", level + 1));
    beside("40.glsl", "");
    EXPECT_EQ(refusal("#version 330\n#include \"0.glsl\"\n").id, "past-limit");
    EXPECT_EQ(refusal("#version 330\n#include \"15.glsl\"\n").id, "past-limit");
}

TEST_F(ShaderFiles, ASpirvFileSaysItsOwnStage) {
    const std::vector<std::uint32_t> words{0x07230203, 0x10000, 0, 9, 0, 0x20011, 1, 0x4000f, 3, 1, 0};
    const std::string bytes(reinterpret_cast<const char*>(words.data()), words.size() * 4);
    const auto read_spirv = [&](const std::string& content, bool ported) {
        return read_shader({.file = folder.write("a.spv", content), .ported = ported}, {}, files, warnings);
    };
    EXPECT_EQ(read_spirv(bytes, true).stage, Stage::geometry);
    EXPECT_EQ(read_spirv(bytes, true).spirv, words);
    EXPECT_EQ(refused([&] { read_spirv(bytes, false); }).id, "bad-spirv");
    EXPECT_EQ(refused([&] { read_spirv(bytes.substr(0, 22), true); }).id, "bad-spirv");
}

}  // namespace
}  // namespace gsplay::test
