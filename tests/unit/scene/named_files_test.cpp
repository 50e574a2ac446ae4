#include "common/scene/scene.hpp"

#include <gtest/gtest.h>

#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

TEST(NamedFiles, AreFoundThroughIncludesModelsAndOptionsWhetherOrNotTheSceneCanBeRead) {
    const Scratch folder;
    const std::map<std::string, std::string> named{
        {"s/a.frag", "/* never closed\n#if 0\n# include <deep\\b.glsl>\n"},
        {"lib/deep/b.glsl", "#include \"../c.h\"\n#include \"b.glsl\""},
        {"lib/c.h", ""},
        {"s/prelude.glsl", ""},
        {"my model.obj", "f 1 2 oops\nmtllib Looks.mtl\n"},
        {"looks.mtl", "newmtl a\r\nmap_Bump -bm 0.5 C:\\art\\rough one.png\r\n"},
        {"textures/rough one.png", ""},
        {"b.gltf", R"({"images": [{"uri" : "a%20\u0062.png"}], )"},
        {"a b.png", ""},
        {"left.png", ""},
        {"right.png", ""}};
    folder.write("unnamed.png", "");
    FileSet expected{std::filesystem::canonical(folder.write("scene.toml", ""))};
    for (const auto& [name, text] : named)
        expected.insert(std::filesystem::canonical(folder.write(name, text)));
    const SceneOptions options{
        .mesh = folder / "b.gltf",
        .textures = {"t=" + (folder / "left.png,").string() + (folder / "right.png").string()}};

    for (const std::string fault : {"", "unknown = 1", "size = [oops"}) {
        const auto scene = folder.write("scene.toml", fault + R"(
            include_folders = ["lib"]
            [[draw]]
            mesh = "my model.obj"
            shaders = [{ file = 's\a.frag', prelude = '#include "prelude.glsl"' }])");
        EXPECT_EQ(files_named_by({.files = {scene}}, options), expected) << fault;
    }
}

}  // namespace
}  // namespace gsplay::test
