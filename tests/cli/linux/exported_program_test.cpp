#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "common/base/letter_case.hpp"
#include "tests/support/command_scenes.hpp"
#include "tests/support/exported.hpp"

namespace gsplay::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::size_t colors_in(const Image& picture) {
    std::set<std::string_view> colors;
    for (std::size_t at = 0; at < picture.bytes.size(); at += picture.pixel_bytes())
        colors.emplace(reinterpret_cast<const char*>(&picture.bytes[at]), picture.pixel_bytes());
    return colors.size();
}

/// `options` are some that the program and `shot` both take.
Image expect_the_scenes_picture(const ExportedProgram& exported, const std::vector<std::string>& options) {
    const Scratch folder;
    std::vector<std::string> own{exported.program(), "--out", folder / "own.png"};
    std::vector<std::string> shot{"shot", exported.file("scene.toml"), "--api", "vk", "--software",
                                  "-o",   folder / "scene.png"};
    own.insert(own.end(), options.begin(), options.end());
    shot.insert(shot.end(), options.begin(), options.end());
    const Finished run = run_program(own, ExportedProgram::validated());
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_EQ(run.out + run.err, "");
    EXPECT_EQ(run_gsplay(shot).exit_code, 0);
    Image picture = read_picture(folder / "own.png");
    EXPECT_TRUE(picture == read_picture(folder / "scene.png"));
    EXPECT_GT(colors_in(picture), 4U);
    return picture;
}

// One test, since each has a process of its own and would compile the shared sources again.
TEST(ExportedProgram, DrawsTheExportedSceneAtAnyFrameAndSizeWithNoValidationMessage) {
    const ExportedProgram exported;
    const std::vector<std::vector<std::string>> scenes{
        {"25", "--size", "200x150"},                                            // a cube map, multisampling
        {"26", "--size", "160x120", "--flip", "viewport", "--via", "compute"},  // passes
        {"27", "--size", "200x150", "--flip", "shader"},                        // captured vertices
        {source_folder() / "tests/standalone/own_calls.toml"},
        {source_folder() / "tests/standalone/awkward.toml"}};
    for (const std::vector<std::string>& scene : scenes) {
        SCOPED_TRACE(scene.front());
        exported.build(scene);
        expect_the_scenes_picture(exported, {});
        expect_the_scenes_picture(exported, {"--frame", "7", "--size", "128x72"});
    }
    exported.build({source_folder() / "tests/standalone/state.toml", "--flip", "viewport"});
    expect_the_scenes_picture(exported, {});
    for (const char* name : {"sampler", "kinds", "parts", "blits", "depth-blits-into-samples"}) {
        SCOPED_TRACE(name);
        exported.build(
            {(source_folder() / "tests/textures" / name).string() + ".toml", "--flip", "viewport"});
        expect_the_scenes_picture(exported, {});
    }
    for (const auto& source : std::filesystem::directory_iterator(exported.file("src")))
        EXPECT_THAT(lower_case(contents(source)), Not(HasSubstr("gsplay"))) << source;

    const Launch launch = ExportedProgram::validated();
    const Finished unwritable =
        run_program({exported.program(), "--out", exported.file("no/folder.png")}, launch);
    EXPECT_EQ(unwritable.exit_code, 1);
    EXPECT_THAT(unwritable.err, HasSubstr("cannot write"));
    EXPECT_EQ(unwritable.out, "");
    EXPECT_THAT(run_program({exported.program(), "--size", "8"}, launch).err, HasSubstr("usage"));
    EXPECT_THAT(run_program({exported.program()}, launch).err, HasSubstr("there is no display"));
}

TEST(ExportedProgram, GivesAShaderANameThatBuildToolsTake) {
    const Scratch folder;
    const auto shader =
        folder.write("a\";$b #1 é.geom", contents(source_folder() / "shaders/04-houses/houses.geom"));
    const Finished run =
        run_gsplay({"export", shader, "--cpp", "--software", "--size", "32x32", "-o", folder / "port"});
    ASSERT_EQ(run.exit_code, 0) << run;
    EXPECT_THAT(contents(folder / "port/CMakeLists.txt"), HasSubstr("add_shader(\"a___b _1 é.geom\")"));
    EXPECT_TRUE(exists(folder / "port/a___b _1 é.geom"));
}

TEST(ExportedProgram, IsRefusedForATargetInBothRowOrdersUnlessAllAreFlipped) {
    const SceneFolder folder;
    folder.write("a.vert", "#version 330 core\nvoid main() { gl_Position = vec4(0, 0, 0, 1); }\n");
    folder.write("a.frag", "#version 330 core\nout vec4 c;\nvoid main() { c = vec4(1); }\n");
    const std::string draw = "[[draw]]\nshaders = ['a.vert', 'a.frag']\ntopology = 'points'\ncount = 1\n";
    folder.write("a.toml", "size = [9, 9]\n" + draw + draw + "vulkan.flip_viewport = true\n");
    const Finished run = folder.gsplay({"export", "a.toml", "--cpp", "-o", "port"});
    EXPECT_EQ(run.exit_code, 2) << run;
    EXPECT_THAT(run.err, HasSubstr("uses the target 'screen' both with and without row-order"));
    EXPECT_FALSE(exists(folder / "port"));
    EXPECT_EQ(folder.gsplay({"export", "a.toml", "--cpp", "-o", "port", "--flip", "viewport"}).exit_code, 0);
}

}  // namespace
}  // namespace gsplay::test
