#include <gmock/gmock.h>

#include "common/image/pixels.hpp"
#include "common/image/reading.hpp"
#include "tests/window/support/playing.hpp"

namespace gsplay::test {
namespace {

class Recording : public testing::Test {
protected:
    Recording() {
        for (const auto& [name, text] : squares()) folder.write(name, text);
        folder.write("a.frag", squares_fragment("color = vec4(1, time, 0, 1);"));
    }

    Finished record(std::vector<std::string> words, Launch launch = {}) const {
        words.insert(words.begin(), {"record", "scene.toml", "--software", "--validate"});
        launch.folder = folder.path();
        launch.environment["DISPLAY"] = std::nullopt;
        return run_gsplay(words, launch);
    }

    [[nodiscard]] Image frame(const std::string& name) const {
        return converted(read_picture(folder / name).view(), 4, ChannelType::u8);
    }

    /// Into back-1.png and so on.
    void decode(const std::string& film) const {
        const Finished finished =
            run_program({"ffmpeg", "-y", "-i", "file:" + film, "-pix_fmt", "rgb24", "back-%d.png"},
                        {.folder = folder.path()});
        ASSERT_EQ(finished.exit_code, 0) << finished;
    }

    Scratch folder;
};

TEST_F(Recording, NumberedPicturesStepAtTheRateWithOpenGlOnTheLeft) {
    const Finished finished = record(
        {"-o", "out/f.png", "--duration", "0.6", "--fps", "5", "--time", "0.2", "--without", "depth-range"});
    ASSERT_EQ(finished.exit_code, 0) << finished;
    EXPECT_EQ(patch_of(frame("out/f-0000.png"), {255, 51, 0}), (Patch{3600, {20, 15}, {220, 105}}));
    EXPECT_EQ(patch_of(frame("out/f-0002.png"), {255, 153, 0}).count, 3600);
    EXPECT_FALSE(std::filesystem::exists(folder / "out/f-0003.png"));
}

TEST_F(Recording, AGifAndAnMp4HoldEveryFrameWhateverTheirNames) {
    for (const std::string name : {"-a $(b) 'c':d.GIF", "e;f.mp4"}) {
        const Finished finished = record({"--out=" + name, "--api", "vk", "--frames", "3", "--fps", "5"});
        ASSERT_EQ(finished.exit_code, 0) << finished;
        decode(name);
        const Image last = frame("back-3.png");
        EXPECT_EQ(last.width, 160);
        // MP4 is lossy.
        for (int channel = 0; channel < 3; ++channel)
            EXPECT_NEAR(pixel(last, 40, 30)[channel], orange[channel], 6);
        EXPECT_FALSE(std::filesystem::exists(folder / "back-4.png"));
    }
}

TEST_F(Recording, WithoutFfmpegAFilmIsRefusedByName) {
    const Finished finished = record({"-o", "a.gif", "--api", "gl"}, {.environment = {{"PATH", "/none"}}});
    EXPECT_EQ(finished.exit_code, 2);
    EXPECT_THAT(finished.err, testing::HasSubstr("needs ffmpeg"));
    EXPECT_FALSE(std::filesystem::exists(folder / "a.gif"));
}

TEST_F(Recording, ASourceFileIsNeverTheOutput) {
    const std::string before = contents(folder / "a.frag");
    EXPECT_EQ(record({"-o", "a.frag"}).exit_code, 2);
    EXPECT_EQ(contents(folder / "a.frag"), before);
}

}  // namespace
}  // namespace gsplay::test
