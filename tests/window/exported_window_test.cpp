#include "tests/support/exported.hpp"
#include "tests/window/support/playing.hpp"

namespace gsplay::test {
namespace {

TEST(ExportedWindow, ShowsTheSceneFollowsAResizeAndEndsWithNoValidationMessage) {
    const Scratch folder;
    for (const auto& [name, text] : squares()) folder.write(name, text);
    const ExportedProgram exported;
    exported.build({folder / "scene.toml"});

    const Desk desk;
    Process program({exported.program()}, desk.on_display(ExportedProgram::validated()));
    Desk::Window window = 0;
    ASSERT_TRUE(eventually([&] { return (window = desk.active_window()) != 0; })) << program.err();
    EXPECT_TRUE(eventually([&] {
        return patch_of(desk.pixels(window), orange) == Patch{2400, {20, 15}, {140, 105}};
    }));
    EXPECT_EQ(pixel(desk.pixels(window), 30, 20), orange);

    desk.resize(window, {480, 240});
    EXPECT_TRUE(eventually([&] {
        return patch_of(desk.pixels(window), orange) == Patch{14400, {60, 30}, {420, 210}};
    }));
    desk.ask_to_close(window);
    const Finished finished = program.wait();
    EXPECT_EQ(finished.exit_code, 0) << finished;
    EXPECT_EQ(finished.out + finished.err, "");
}

}  // namespace
}  // namespace gsplay::test
