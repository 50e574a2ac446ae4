#include "common/assets/texture/texture_source.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/assets/assets.hpp"
#include "common/assets/texture/texture.hpp"
#include "tests/support/places.hpp"
#include "tests/unit/refused.hpp"

namespace gsplay::test {
namespace {

using testing::ElementsAre;

glm::dvec4 texel_of(const Texture& texture, std::size_t level, std::size_t index) {
    const Format format = texture.shape.format;
    return load_texel(format, &texture.levels.at(level).at(index * texel_bytes(format)));
}

struct TextureFiles : testing::Test {
    Scratch folder;
    /// Grey, with 1 2 in the top row and 3 4 below.
    std::filesystem::path picture = folder.write("a.pgm", "P5 2 2 255\n\x01\x02\x03\x04");
};

TEST_F(TextureFiles, APicturesBottomRowComesFirstButForCubeFaces) {
    EXPECT_THAT(make_texture({{picture}}, {"map"}, {}).levels[0],
                ElementsAre(3, 3, 3, 255, 4, 4, 4, 255, 1, 1, 1, 255, 2, 2, 2, 255));
    EXPECT_EQ(make_texture({.files = {picture}, .flip = false}, {"map"}, {}).levels[0][0], 1);
    const Texture cube = make_texture({{picture}}, {"sky", TextureKind::cube}, {});
    EXPECT_EQ(cube.shape, (TextureShape{TextureKind::cube, Format::rgba8, 2, 2, 6}));
    EXPECT_EQ(cube.levels[0].at(5 * 16), 1);
}

TEST_F(TextureFiles, IntegerAndShadowSamplersGetTheirOwnFormats) {
    EXPECT_EQ(
        texel_of(make_texture({{picture}}, {"ids", TextureKind::d2, Scalar::unsigned_integer}, {}), 0, 1).x,
        4);
    EXPECT_EQ(
        texel_of(make_texture({.texels = {{-7, 0, 0, 1}}}, {"ids", TextureKind::d1, Scalar::integer}, {}), 0,
                 0)
            .x,
        -7);
    const Texture depths =
        make_texture({.texels = {{0.25}}}, {"shadow", TextureKind::d2, Scalar::real, true}, {});
    EXPECT_EQ(depths.shape.format, Format::depth32f);
    EXPECT_EQ(texel_of(depths, 0, 0).x, 0.25);
}

TEST_F(TextureFiles, WhatDoesNotFitTheSamplerIsRefused) {
    const auto other = folder.write("b.pgm", "P5 2 1 255\n\x01\x02");
    const auto id = [](const TextureSource& source, TextureKind kind) {
        return refused([&] { make_texture(source, {"map", kind}, {}); }).id;
    };
    EXPECT_EQ(id({{picture, picture}}, TextureKind::d2_array), "accepted");
    EXPECT_EQ(id({{picture, other}}, TextureKind::d2_array), "wrong-texture");
    EXPECT_EQ(id({{picture, picture}}, TextureKind::cube), "wrong-texture");
    EXPECT_EQ(id({{other}}, TextureKind::cube), "wrong-texture");
    EXPECT_EQ(id({{picture}}, TextureKind::d1), "wrong-texture");
    EXPECT_EQ(id({.texels = {{1}}, .size = std::array{2, 2, 1}}, TextureKind::d2), "wrong-texture");
    EXPECT_EQ(id({{folder / "gone.png"}}, TextureKind::d2), "missing-file");
    EXPECT_NE(id({{folder.write("cut.pgm", "P5 2 2 255\n\x01")}}, TextureKind::d2), "accepted");
}

TEST_F(TextureFiles, AreKeptUntilTheyChange) {
    Assets assets;
    FileSet files;
    const auto first = assets.texture({{picture}}, {"a"}, {}, files);
    EXPECT_EQ(assets.texture({{picture}}, {"b"}, {}, files), first);
    EXPECT_NE(assets.texture({.files = {picture}, .srgb = true}, {"a"}, {}, files), first);
    EXPECT_TRUE(files.contains(picture));
    folder.write("a.pgm", "P5 1 1 255\n\x09");
    EXPECT_THAT(assets.texture({{picture}}, {"a"}, {}, files)->levels[0], ElementsAre(9, 9, 9, 255));
}

TEST(Texels, KeepTheirValuesWhereAByteCannot) {
    EXPECT_EQ(make_texture({.texels = {{1, 0.2, 0, 1}}}, {"map"}, {}).shape.format, Format::rgba8);
    EXPECT_EQ(texel_of(make_texture({.texels = {{0.5, -2, 9, 1}}}, {"map"}, {}), 0, 0),
              glm::dvec4(0.5, -2, 9, 1));
}

TEST(Mipmaps, AreMeansInLinearLight) {
    TextureSource source{.texels = {{0, 0, 0, 0}, {1, 1, 1, 1}}, .mipmaps = true};
    EXPECT_THAT(make_texture(source, {"map"}, {}).levels.at(1), ElementsAre(128, 128, 128, 128));
    source.srgb = true;
    EXPECT_THAT(make_texture(source, {"map"}, {}).levels.at(1), ElementsAre(188, 188, 188, 128));
}

TEST(Mipmaps, ShareTheMiddleTexelOfAnOddSize) {
    const Texture texture =
        make_texture({.texels = {{0}, {0}, {10}, {0}, {5}}, .mipmaps = true}, {"map"}, {});
    EXPECT_EQ(texture.levels.size(), 3U);
    EXPECT_EQ(texel_of(texture, 1, 0).x, 2);
    EXPECT_EQ(texel_of(texture, 1, 1).x, 4);
    EXPECT_EQ(texel_of(texture, 2, 0).x, 3);
}

TEST(Mipmaps, BlendSlicesAndNotLayers) {
    const TextureSource source{.texels = {{2}, {4}, {6}, {8}}, .size = std::array{2, 1, 2}, .mipmaps = true};
    EXPECT_EQ(texel_of(make_texture(source, {"map", TextureKind::d3}, {}), 1, 0).x, 5);
    EXPECT_EQ(texel_of(make_texture(source, {"map", TextureKind::d2_array}, {}), 1, 1).x, 7);
}

TEST(Checkerboard, FitsEveryKindOfSampler) {
    for (int kind = 0; kind <= static_cast<int>(TextureKind::buffer); ++kind) {
        const Texture texture = make_texture({}, {"map", static_cast<TextureKind>(kind)}, {});
        const TextureShape& shape = texture.shape;
        EXPECT_EQ(std::ssize(texture.levels.at(0)), 4 * shape.width * shape.height * shape.layers);
        EXPECT_NE(texel_of(texture, 0, 0), texel_of(texture, 0, 12));
    }
}

}  // namespace
}  // namespace gsplay::test
