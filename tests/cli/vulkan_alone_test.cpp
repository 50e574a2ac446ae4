#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/process.hpp"

namespace gsplay::test {
namespace {

using testing::HasSubstr;

class VulkanShadersAlone : public testing::Test {
protected:
    VulkanShadersAlone() {
        folder_.write("scene.toml",
                      "size = [64, 64]\n[[draw]]\nvk_shaders = ['a.vert', 'a.frag']\n"
                      "vulkan = { topology = 'triangle_strip', count = 4 }\n"
                      "[[probe]]\nat = [48, 48]\ncolor = [0, 1, 0]\n");
        folder_.write("a.vert",
                      "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex & 1, gl_VertexIndex >> "
                      "1, 0, 1); }\n");
        paint("0, 1, 0");
    }

    void paint(const std::string& color) const {
        folder_.write(
            "a.frag",
            "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = gl_FragCoord.x < 40 ? vec4(" +
                color + ", 1) : vec4(0, 1, 0, 1); }\n");
    }

    [[nodiscard]] Finished run(std::vector<std::string> arguments) const {
        arguments.insert(arguments.end(), {"scene.toml", "--software"});
        return run_gsplay(std::move(arguments), {.folder = folder_.path()});
    }

private:
    Scratch folder_;
};

TEST_F(VulkanShadersAlone, AreShotAndCheckedWithNoOption) {
    const Finished shot = run({"shot", "-o", "a.png", "--validate", "--strict"});
    EXPECT_EQ(shot.exit_code, 0) << shot;
    EXPECT_THAT(shot.out, HasSubstr("1024 drawn"));
    EXPECT_EQ(run({"check", "--strict"}).exit_code, 0);
}

TEST_F(VulkanShadersAlone, AreHeldToAGoldenPicture) {
    EXPECT_EQ(run({"compare", "--golden", "golden", "--update"}).exit_code, 0);
    EXPECT_EQ(run({"compare", "--golden", "golden"}).exit_code, 0);
    paint("1, 0, 0");
    const Finished changed = run({"compare", "--golden", "golden"});
    EXPECT_EQ(changed.exit_code, 1) << changed;
    EXPECT_THAT(changed.out, HasSubstr("Vulkan's picture is off the golden one by up to 255, in 256"));
}

TEST_F(VulkanShadersAlone, GetNoVerdictThatNeedsOpenGl) {
    for (const std::vector<std::string>& command : std::vector<std::vector<std::string>>{
             {"compare"}, {"explain"}, {"emitted"}, {"shot", "-o", "a.png", "--api", "gl"}}) {
        const Finished refused = run(command);
        EXPECT_EQ(refused.exit_code, 2) << refused;
        EXPECT_THAT(refused.err, HasSubstr("scene.toml:3: error: this draw has only 'vk_shaders'"));
    }
}

}  // namespace
}  // namespace gsplay::test
