#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/scene/copy.hpp"
#include "tests/support/drawing.hpp"
#include "tests/support/places.hpp"
#include "tests/unit/refused.hpp"

namespace gsplay::test {
namespace {

using testing::HasSubstr;

FolderContents copy_with_session(const SceneRef& ref, const SceneOptions& options = {},
                                 const CopyOptions& how = {}) {
    const Inspect inspect = [](const ProgramSource& source, Diagnostics& diagnostics) {
        return session().compiler().inspect(source, diagnostics);
    };
    FileSet files;
    Diagnostics warnings;
    return copy_scene(ref, options, inspect, session().assets(), files, warnings, how);
}

Pictures draw_contents(const FolderContents& contents) {
    const Scratch folder;
    write_folder(folder / "copy", contents, false);
    return draw_file(folder / "copy/scene.toml");
}

/// Its picture is the sum of a material's red, a texture's green and a blue that depends on every option.
SceneRef scattered_scene(const Scratch& folder) {
    folder.write("glsl/a.vert",
                 "#version 330 core\n#include \"../lib/same.glsl\"\nin vec4 aPos; uniform mat4 model; void "
                 "main() { gl_Position = model * aPos * ONE; }");
    folder.write("glsl/a.frag",
                 "#version 330 core\n#include <same.glsl>\n/*\n#include \"private.txt\"\n*/\nuniform "
                 "sampler2D skin, map; uniform float blue, unset; out vec4 c;\n"
                 "void main() { c = texture(skin, vec2(0)) + texture(map, vec2(0)) + vec4(0, 0, blue * HALF "
                 "* GAIN + unset, 0); }");
    folder.write("glsl/private.txt", "not included");
    folder.write("lib/same.glsl", "#define ONE 1.0\n");
    folder.write("engine/same.glsl", "#define HALF 0.5\n");
    folder.write("models/m.obj",
                 "mtllib m.mtl\nv -1 -1 0\nv 3 -1 0\nv -1 3 0\nvt 0 0\nusemtl red\nf 1/1 2/1 3/1\n");
    folder.write("models/m.mtl", "newmtl red\nKd 1 1 1\nmap_Kd ../art/red.ppm\n");
    folder.write("art/red.ppm", std::string("P6 1 1 255 \xff\0\0", 14));
    folder.write("art/green.ppm", std::string("P6 1 1 255 \0\xff\0", 14));
    return {.files = {folder.write("scenes/s.toml", R"(# What it shows.
title = "A \"quoted\" # title"
size = [4, 4]

[[draw]]
shaders = ["../glsl/a.vert", "../glsl/a.frag"]  # The program.
mesh = "cube"
uniforms.blue = 1
textures = { skin = "@material", map = { texels = [0], filter = "nearest" } }
)")}};
}

TEST(SceneCopy, DrawsTheSameWithTheOriginalGoneAndTheOptionsBuiltIn) {
    FolderContents contents;
    {
        const Scratch folder;
        const SceneRef ref = scattered_scene(folder);
        contents = copy_with_session(ref,
                                     {.size = glm::ivec2(3, 2),
                                      .sets = {"blue=0.2"},
                                      .defines = {"GAIN=4.0"},
                                      .include_folders = {folder / "engine"},
                                      .mesh = (folder / "models/m.obj").string(),
                                      .textures = {"map=" + (folder / "art/green.ppm").string()}},
                                     {.subfolder = "sources"});
    }
    const Pictures pictures = draw_contents(contents);
    EXPECT_EQ(pictures.count({255, 255, 102}), 6);
    EXPECT_EQ(pictures.differing(), 0);
    EXPECT_EQ(to_text(pictures.loaded.diagnostics), "");
    EXPECT_EQ(pictures.loaded.scene->title, "A \"quoted\" # title");
    EXPECT_FALSE(contents.contains("sources/private.txt"));
    for (const char* line : {"# What it shows.\n", "# The program.\n", "uniforms.model = \"@model\"\n",
                             "uniforms.unset = 0\n", "attributes.aPos = \"position\"\n", "nearest"})
        EXPECT_THAT(contents.at("scene.toml"), HasSubstr(line));
}

TEST(SceneCopy, OfALoneGeometryShaderHoldsTheSuppliedStagesAndPoints) {
    const Scratch folder;
    const std::filesystem::path shader =
        folder.write("dot.geom",
                     "#version 330 core\nlayout(points) in; layout(points, max_vertices = 1) out; in vec3 "
                     "vColor[]; out vec3 fColor;\n"
                     "void main() { fColor = vColor[0]; gl_Position = gl_in[0].gl_Position; EmitVertex(); }");
    const FolderContents contents =
        copy_with_session({SceneRef::Kind::shader_files, "dot", {shader}}, {.size = glm::ivec2(2, 2)});
    EXPECT_THAT(contents, testing::ElementsAre(testing::Key("dot.frag"), testing::Key("dot.geom"),
                                               testing::Key("dot.vert"), testing::Key("scene.toml")));
    const Pictures pictures = draw_contents(contents);
    EXPECT_EQ(pictures.at(0, 0), (Rgb{255, 0, 0}));
    EXPECT_EQ(pictures.at(1, 0), (Rgb{0, 255, 0}));
    EXPECT_EQ(pictures.at(1, 1), (Rgb{0, 0, 255}));
    EXPECT_EQ(pictures.at(0, 1), (Rgb{255, 255, 0}));
}

TEST(SceneCopy, WritesNothingWhereOneFileExistsUnlessForced) {
    const Scratch folder;
    const std::filesystem::path mine = folder.write("z.frag", "mine");
    const FolderContents copy{{"scene.toml", ""}, {"z.frag", "new"}};
    EXPECT_EQ(refused([&] { write_folder(folder.path(), copy, false); }).id, "would-overwrite");
    EXPECT_EQ(contents(mine), "mine");
    EXPECT_FALSE(std::filesystem::exists(folder / "scene.toml"));
    write_folder(folder.path(), copy, true);
    EXPECT_EQ(contents(mine), "new");
}

}  // namespace
}  // namespace gsplay::test
