#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* tinted_by_include =
    "#version 330 core\n#include \"..\\библиотека\\色.glsl\"\nout vec4 c;\nvoid main() { c = shade; }\n";

std::string as_utf16(std::u16string_view text, bool big_end_first) {
    std::string bytes;
    for (const char16_t unit : u'\xfeff' + std::u16string(text))
        for (const int shift : {0, 8})
            bytes += static_cast<char>(unit >> (big_end_first ? 8 - shift : shift));
    return bytes;
}

TEST(Paths, InAnyScriptAndWithEitherSlashServeAsArgumentsInScenesAndInIncludes) {
    const SceneFolder folder;
    folder.write("mé 作/библиотека/色.glsl", "const vec4 shade = vec4(1, 0, 1, 1);\n");
    folder.write("mé 作/my shaders/ü 😀.frag", tinted_by_include);
    const std::filesystem::path scene =
        folder.write("mé 作/scène.toml",
                     "size = [8, 8]\n[[draw]]\nshaders = ['" + (folder / "fill.vert").string() +
                         "', 'my shaders\\ü 😀.frag']\nattributes.position = [[-1, -1], [3, -1], [-1, 3]]\n");
    const Finished shot = folder.gsplay({"shot", scene, "--software", "-o", "写真 é/ß.png"});
    ASSERT_EQ(shot.exit_code, 0) << shot;
    EXPECT_THAT(shot.out, AllOf(HasSubstr("写真 é/ß.png"), Not(HasSubstr("\r"))));
    EXPECT_THAT(file_pixel(folder / "写真 é/ß.png", 1, 1), ElementsAre(255, 0, 255));

    folder.write("t.frag",
                 "#version 330 core\nuniform sampler2D t;\nout vec4 c;\n"
                 "void main() { c = texture(t, vec2(0.5)).grba; }\n");
    const Finished textured = folder.gsplay({"shot", "t.frag", "--software", "--size", "8x8", "-o", "t.png",
                                             "--texture", "t=" + (folder / "写真 é/ß.png").string()});
    ASSERT_EQ(textured.exit_code, 0) << textured;
    EXPECT_THAT(file_pixel(folder / "t.png", 4, 4), ElementsAre(0, 255, 255));

    ASSERT_EQ(folder.gsplay({"new", "копия/", "--from", scene}).exit_code, 0);
    EXPECT_THAT(contents(folder / "копия/scene.toml"), AllOf(HasSubstr("ü 😀.frag"), Not(HasSubstr("\\"))));
    EXPECT_THAT(folder.gsplay({"compare", "копия/", "--software"}).out, HasSubstr("64 drawn"));

    folder.write("mé 作/библиотека/色.glsl", "\nconst vec4 shade = oops;\n");
    EXPECT_THAT(folder.gsplay({"check", scene, "--software"}).err, HasSubstr("色.glsl:2: error"));
}

TEST(Paths, OfModelsAndTheirFilesMayBeInAnyScriptAndACopyKeepsForwardSlashes) {
    const SceneFolder folder;
    ASSERT_EQ(
        folder.gsplay({"shot", folder.scene("a.toml"), "--software", "-o", "模型/текстуры/é.png"}).exit_code,
        0);
    folder.write("模型/ö.mtl", "newmtl m\nmap_Kd текстуры\\é.png\n");
    folder.write("模型/ö.obj", "mtllib ö.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    folder.write("模型/данные.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
    folder.write("模型/ö.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "scene": 0,
        "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "данные.bin", "byteLength": 36}]})");
    for (const std::string model : {"模型/ö.obj", "模型/ö.gltf"}) {
        const Finished made = folder.gsplay({"new", "copy", "--force", "--from", "9", "--mesh", model});
        ASSERT_EQ(made.exit_code, 0) << made;
        EXPECT_THAT(contents(folder / "copy/scene.toml"), HasSubstr("ö/" + model.substr(7)));
        const Finished compared = folder.gsplay({"compare", "copy", "--software", "--size", "32x32"});
        EXPECT_EQ(compared.exit_code, 0) << compared;
        EXPECT_THAT(compared.out, Not(HasSubstr(" 0 drawn")));
    }
    EXPECT_EQ(contents(folder / "copy/ö/текстуры/é.png"), contents(folder / "模型/текстуры/é.png"));
}

TEST(Paths, ThatAreNotUnicodeAreMissingAtTheirLine) {
    const SceneFolder folder;
    folder.write("a.frag", "#version 330 core\n#include \"caf\xe9.glsl\"\nvoid main() {}\n");
    const Finished checked = folder.gsplay({"check", "a.frag", "--software"});
    EXPECT_EQ(checked.exit_code, 1) << checked;
    EXPECT_THAT(checked.err, HasSubstr("a.frag:2: error"));
}

TEST(Utf16, IsReadAsUtf8InEitherByteOrder) {
    for (const bool big_end_first : {false, true}) {
        const SceneFolder folder;
        folder.write("色.glsl", as_utf16(u"const vec4 shade = vec4(0, 0, 1, 1); // 😀\r\n", big_end_first));
        folder.write("a.frag", as_utf16(u"#version 330 core\r\n#include \"色.glsl\"\r\nout vec4 c;\r\n"
                                        u"void main() { c = shade; }",
                                        big_end_first));
        folder.write("a.toml",
                     as_utf16(u"title = 'é😀'\r\nsize = [8, 8]\r\n[[draw]]\r\nshaders = ['fill.vert', "
                              u"'a.frag']\r\nattributes.position = [[-1, -1], [3, -1], [-1, 3]]\r\n",
                              big_end_first));
        for (const char* command : {"new", "export"}) {
            const Finished made = command[0] == 'n'
                                      ? folder.gsplay({command, command, "--from", "a.toml"})
                                      : folder.gsplay({command, "a.toml", "--software", "-o", command});
            ASSERT_EQ(made.exit_code, 0) << made;
            EXPECT_THAT(contents(folder / command / "scene.toml"), HasSubstr("é😀"));
        }
        for (const char* scene : {"a.toml", "new/scene.toml", "export/scene.toml"}) {
            ASSERT_EQ(folder.gsplay({"shot", scene, "--software", "--api", "vk", "-o", "a.png"}).exit_code,
                      0);
            EXPECT_THAT(file_pixel(folder / "a.png", 1, 1), ElementsAre(0, 0, 255)) << scene;
        }
    }
}

}  // namespace
}  // namespace gsplay::test
