#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/scene/scene.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

namespace fs = std::filesystem;

/// The project itself lives under a hidden folder, which hides nothing.
struct PrivateFiles : testing::Test {
    PrivateFiles() {
        for (const char* name : {"scene/.env", "scene/.git/config.h", "scene/table.txt", "notes.txt",
                                 "common.h", ".ssh/key", "lib/table.dat", "scene/.deps/noise.glsl"})
            folder.write(home / name, "// secret\n");
        fs::create_symlink(".env", home / "scene/hidden.glsl");
        fs::create_symlink("../notes.txt", home / "scene/outside.glsl");
        fs::create_symlink("table.txt", home / "scene/.link");
        fs::create_directory_symlink(".git", home / "scene/git");
        fs::create_directory_symlink("..", home / "scene/up");
    }

    bool is_refused(const SceneRef& ref) {
        Diagnostics diagnostics;
        const bool read = read_scene(ref, {}, files, diagnostics) != nullptr;
        EXPECT_NE(read, diagnostics.has("private-file")) << to_text(diagnostics);
        EXPECT_THAT(to_text(diagnostics), testing::Not(testing::HasSubstr("secret")));
        return !read;
    }
    bool refuses(const std::string& shader_text, const std::string& top = "",
                 const std::string& entry = "'a.vert'") {
        folder.write(home / "scene/a.vert", "#version 330\n" + shader_text + "\n");
        const std::string scene = fmt::format("{}\n[[draw]]\ncount = 3\nshaders = [{}]", top, entry);
        return is_refused({.files = {folder.write(home / "scene/scene.toml", scene)}});
    }

    Scratch folder;
    fs::path home = folder / ".work";
    FileSet files;
};

TEST_F(PrivateFiles, AreNeitherIncludedNorNamedAsShaders) {
    for (const std::string& name : std::vector<std::string>{
             ".env", ".git/config.h", "git/config.h", "../.ssh/key", "hidden.glsl", "outside.glsl", ".link",
             "../notes.txt", "up/notes.txt", home / "notes.txt"}) {
        EXPECT_TRUE(refuses(fmt::format("#include \"{}\"", name))) << name;
        EXPECT_TRUE(refuses("", "", fmt::format("{{ file = '{}', stage = 'vertex' }}", name))) << name;
        EXPECT_TRUE(refuses("", "", fmt::format("{{ file = 'a.vert', prelude = '#include <{}>' }}", name)))
            << name;
    }
    EXPECT_TRUE(refuses("#include <key>", "include_folders = '../.ssh'"));
    EXPECT_TRUE(refuses("", "textures.unread = '.env'"));
    EXPECT_TRUE(refuses("", "textures.unread = '../notes.txt'"));
}

TEST_F(PrivateFiles, LeaveTheScenesOwnFilesAndAnyHeader) {
    for (const char* name : {"table.txt", "../common.h", "up/scene/table.txt", ".git/../table.txt"})
        EXPECT_FALSE(refuses(fmt::format("#include \"{}\"", name))) << name;
    EXPECT_FALSE(refuses("#include <table.dat>", "include_folders = '../lib'"));
    EXPECT_FALSE(refuses("#include <noise.glsl>", "include_folders = '.deps'"));
    EXPECT_FALSE(is_refused({SceneRef::Kind::shader_files, "", {folder.write(".a.vert", "#version 330\n")}}));
}

TEST_F(PrivateFiles, UnderAConditionAreNotAmongTheFilesThatACopyTakes) {
    EXPECT_FALSE(refuses("#if 0\n#include \".env\"\n#endif"));
    EXPECT_FALSE(files.contains(home / "scene/.env"));
}

TEST_F(PrivateFiles, AreNotReachedByALinkThatIsNamedLikeAScene) {
    for (const auto& [kind, name] : {std::pair{SceneRef::Kind::scene_file, "b.toml"},
                                     {SceneRef::Kind::shader_test, "b.shader_test"},
                                     {SceneRef::Kind::shader_files, "b.frag"}}) {
        fs::create_symlink(".env", home / "scene" / name);
        EXPECT_TRUE(is_refused({kind, name, {home / "scene" / name}})) << name;
    }
}

}  // namespace
}  // namespace gsplay::test
