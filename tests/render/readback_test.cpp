#include "tools/compare/readback.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/image/pixels.hpp"
#include "tests/support/drawing.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

/// Draws into the top half of a 2x2 target, and reads every compared image on both APIs.
std::array<FrameOutput, 2> read_target(const std::string& target, const std::string& draw,
                                       const std::string& code) {
    const Scratch folder;
    folder.write(
        "a.vert",
        "#version 330 core\nin vec2 position;\nvoid main() { gl_Position = vec4(position, 0.0, 1.0); }");
    folder.write("a.frag", "#version 400 core\nout vec4 color;\nvoid main() { " + code + " }");
    const Pictures pictures =
        draw_file(folder.write("a.toml", "size = [2, 2]\n[targets.data]\n" + target +
                                             "\n[[draw]]\nshaders = ['a.vert', 'a.frag']\ntarget = 'data'\n"
                                             "attributes.position = [[-9, 0], [9, 0], [0, 9]]\n" +
                                             draw));
    const Plan& plan = *pictures.loaded.plan;
    const ComparedImages images = compared_images(plan, {});
    std::array outputs{read_output(session(), Api::gl, plan, images),
                       read_output(session(), Api::vk, plan, images)};
    Diagnostics messages;
    session().collect_validation(messages);
    EXPECT_EQ(to_text(messages), "");
    return outputs;
}

std::vector<double> left_column(const Image& image) {
    std::vector<double> values(image.height);
    for (int y = 0; y < image.height; ++y)
        values[y] =
            image.type == ChannelType::u8 ? image.view().row(y)[0] : channels_at(image.view(), {0, y})[0];
    return values;
}

TEST(Readback, HasEverySampleOfDepthAndStencil) {
    for (const FrameOutput& output :
         read_target("format = 'depth_stencil'\nsamples = 4",
                     "depth_test = true\nstencil = { pass = 'replace', reference = 165 }",
                     "gl_FragDepth = 0.25; gl_SampleMask[0] = 2;")) {
        EXPECT_THAT(left_column(output.images.at(1)), testing::ElementsAre(1, 1, 1, 1, 0.25, 1, 1, 1));
        EXPECT_THAT(left_column(output.images.at(2)), testing::ElementsAre(0, 0, 0, 0, 165, 0, 0, 0));
    }
}

TEST(Readback, HasEverySampleOfColour) {
    for (const FrameOutput& output :
         read_target("format = 'rgba16f'\nsamples = 4", "", "color = vec4(8.0); gl_SampleMask[0] = 8;")) {
        EXPECT_THAT(left_column(output.images.at(1)), testing::ElementsAre(2, 0));
        EXPECT_THAT(left_column(output.images.at(2)), testing::ElementsAre(8, 0, 0, 0, 0, 0, 0, 0));
    }
}

TEST(Readback, HasTheStencilOfEveryLayer) {
    for (const FrameOutput& output :
         read_target("format = 'depth_stencil'\nlayers = 2",
                     "clear_stencil = 90\nstencil = { pass = 'replace', reference = 255 }", ""))
        EXPECT_THAT(left_column(output.images.at(2)), testing::ElementsAre(90, 90, 255, 90));
}

}  // namespace
}  // namespace gsplay::test
