#include <gtest/gtest.h>

#include "tests/support/drawing.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

TEST(ArithmeticOrder, FollowsTheScenesListOfConventions) {
    const auto differing = [](const std::string& conventions) {
        Files files;
        for (const std::string name : {"screen.vert", "arithmetic-order.frag", "arithmetic-order.toml"})
            files[name] = contents(source_folder() / "docs/differences" / name);
        files["scene.toml"] = "vulkan.conventions = " + conventions + "\n" + files["arithmetic-order.toml"];
        const Pictures pictures = draw(files);
        EXPECT_GT(pictures.count({255, 204, 51}), 4000);
        return pictures.differing();
    };
    EXPECT_EQ(differing("'all'"), 0);
    EXPECT_EQ(differing("['row-order', 'arithmetic-order']"), 0);
    EXPECT_GT(differing("['row-order']"), 4000);
}

}  // namespace
}  // namespace gsplay::test
