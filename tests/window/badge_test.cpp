#include "tests/window/support/playing.hpp"

namespace gsplay::test {
namespace {

using Badge = Playing;

TEST_F(Badge, SeesSamplesThatThePictureDoesNotShow) {
    start({source_folder() / "tests/faults/verdicts/multisampled-depth/scene.toml"});
    EXPECT_TRUE(is_titled("different, 16384 pixels differ in hidden"));
}

TEST_F(Badge, SeesCapturedVerticesWhileTheScenePlays) {
    write(
        {{"a.vert",
          "#version 330 core\nuniform float time, shift;\nout float age;\nvoid main() { age = sin(time) + "
          "shift; }"},
         {"scene.toml",
          "size = [64, 64]\n[buffers.ages]\n[[draw]]\nshaders = ['a.vert']\ntopology = 'points'\ncount = 3\n"
          "capture = 'ages'\nuniforms.shift = 0\nvulkan.uniforms.shift = 1\n"}});
    start({"scene.toml"});
    EXPECT_TRUE(is_titled("different, 3 captured vertices differ"));
}

}  // namespace
}  // namespace gsplay::test
