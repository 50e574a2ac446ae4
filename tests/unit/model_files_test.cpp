#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <glm/glm.hpp>
#include <random>
#include <regex>

#include "common/assets/mesh/mesh_builder.hpp"
#include "common/assets/mesh/model.hpp"
#include "tests/support/places.hpp"
#include "tests/unit/refused.hpp"

namespace gsplay::test {
namespace {

using Floats = std::vector<float>;
using testing::ElementsAre;

const Floats first_triangle{-0.5, -0.5, 0, 0.75, -0.5, 0, 0.5, 0.5, 0};
const Floats both_triangles{-0.5, -0.5, 0, 0.75, -0.5, 0, 0.5,  0.5,  0,
                            -0.5, -0.5, 0, 0.5,  0.5,  0, -0.5, 0.25, 0};
const std::string quad_rows = "-0.5 -0.5 0\n0.75 -0.5 0\n0.5 0.5 0\n-0.5 0.25 0\n";
const std::string quad_header =
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
const std::string quad_obj = std::regex_replace(quad_rows, std::regex(".+\n"), "v $&");

/// A stream's values for each corner of each primitive.
Floats at_corners(const Mesh& mesh, const Words& stream) {
    const std::size_t size = stream->size() / mesh.vertex_count;
    Floats values;
    for (const MeshPart& part : mesh.parts)
        for (const std::uint32_t index : *part.indices)
            for (std::size_t at = 0; at < size; ++at)
                values.push_back(std::bit_cast<float>(stream->at(index * size + at)));
    return values;
}

template <typename Number>
std::string binary(std::initializer_list<Number> numbers, bool big_endian = false) {
    std::string bytes;
    for (const Number number : numbers) {
        const auto own = std::bit_cast<std::array<char, sizeof(Number)>>(number);
        bytes += big_endian ? std::string(own.rbegin(), own.rend()) : std::string(own.begin(), own.end());
    }
    return bytes;
}

std::string sample(const std::string& name) {
    return contents(source_folder() / "tests/faults/files" / name);
}

struct ModelFiles : testing::Test {
    Mesh read(const std::string& name, std::string_view bytes) {
        return read_model(folder.write(name, bytes), {}, files, warnings);
    }
    Floats positions(const std::string& name, std::string_view bytes) {
        const Mesh mesh = read(name, bytes);
        return at_corners(mesh, mesh.positions);
    }
    Diagnostic refusal(const std::string& name, std::string_view bytes) {
        return refused([&] { read(name, bytes); });
    }

    Scratch folder;
    FileSet files;
    Diagnostics warnings;
};

TEST_F(ModelFiles, TextsAreReadWithAnyLineEndAndAByteOrderMark) {
    for (const std::string name : {"comment-among-properties.ply", "element-before-vertex.ply",
                                   "comment-ends-in-backslash.obj", "blank-first-line.stl", "upper-case.stl"})
        for (const char* end : {"\n", "\r\n", "\r", " \t\n\n", "\xc2\xa0\n"})
            for (const std::string mark : {"", "\xef\xbb\xbf"})
                EXPECT_EQ(positions(name, mark + std::regex_replace(sample(name), std::regex("\n"), end)),
                          name.ends_with("stl") ? first_triangle : both_triangles)
                    << name;
}

TEST_F(ModelFiles, PlyStripsKeepTheirWindingAndRestart) {
    const Floats strip{0.75, -0.5, 0, 0.5, 0.5, 0, -0.5, -0.5, 0, -0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.25, 0};
    EXPECT_EQ(positions("a.ply", sample("strip.ply")), strip);
    EXPECT_EQ(
        positions("a.ply", quad_header +
                               "element tristrips 1\nproperty list int int vertex_indices\nend_header\n" +
                               quad_rows + "8 0 1 2 2 -1 0 2 3\n"),
        both_triangles);
}

TEST_F(ModelFiles, EachPlyFaceKeepsItsOwnCoordinatesColourAndPicture) {
    const Mesh own = read("a.ply", sample("texcoord-for-each-face.ply"));
    EXPECT_EQ(at_corners(own, own.positions), both_triangles);
    EXPECT_THAT(at_corners(own, own.coordinates),
                ElementsAre(.1F, .2F, .3F, .4F, .5F, .6F, .1F, .2F, .3F, .4F, .5F, .6F));

    const Mesh mesh =
        read("a.ply", quad_header +
                          "comment TextureFile a.png\ncomment TextureFile b c.png\nelement face 2\n"
                          "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                          "property list uchar uint vertex_index\nproperty int texnumber\nend_header\n" +
                          quad_rows + "255 0 0 3 0 1 2 0\n0 0 255 3 0 2 3 1\n");
    EXPECT_THAT(at_corners(mesh, mesh.colors),
                ElementsAre(1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1));
    EXPECT_THAT(mesh.parts.at(1).base_color.value().files, ElementsAre(folder / "b c.png"));
}

TEST_F(ModelFiles, BinaryPlyHasEitherByteOrderAnyTypesAndItsElementsInAnyOrder) {
    for (const bool big : {false, true})
        for (const std::string end : {"\n", "\r\n"}) {
            const std::string header = fmt::format(
                "ply\nformat binary_{}_endian 1.0\nobj_info x\nelement face 1\nproperty list uint16 int16 "
                "vertex_indices\n"
                "property list uchar float weights\nelement vertex 4\nproperty float64 y\nproperty float X\n"
                "property ushort r\nproperty ushort g\nend_header\n",
                big ? "big" : "little");
            std::string bytes = std::regex_replace(header, std::regex("\n"), end) +
                                binary<std::int16_t>({4, 0, 1, 2, 3}, big) + '\1' + binary<float>({9}, big);
            for (const glm::vec2 corner : {glm::vec2(-0.5, -0.5), {0.75, -0.5}, {0.5, 0.5}, {-0.5, 0.25}})
                bytes += binary<double>({corner.y}, big) + binary<float>({corner.x}, big) +
                         binary<std::uint16_t>({65535, 13107}, big);
            const Mesh mesh = read("a.ply", bytes);
            EXPECT_EQ(at_corners(mesh, mesh.positions), both_triangles);
            EXPECT_EQ(at_corners(mesh, mesh.colors).at(1), 0.2F);
            EXPECT_THAT(refusal("a.ply", bytes.substr(0, bytes.size() - 1)).cause,
                        testing::HasSubstr("vertex 4 of 4"));
        }
}

TEST_F(ModelFiles, APlyRowThatIsShortOrNoNumberIsRefusedByItsLine) {
    for (const char* row : {"1 2\n", "1 two 3\n"})
        EXPECT_EQ(refusal("a.ply", fmt::format("{}end_header\n{}{}", quad_header, row, quad_rows)).where.line,
                  8)
            << row;
}

TEST_F(ModelFiles, AnStlMayHaveSeveralSolidsOfAnyNameAndNormalsThatAreNoNumbers) {
    EXPECT_EQ(
        positions("a.stl",
                  sample("upper-case.stl") +
                      "solid vertex facet\nfacet normal -1.#IND nan 0 outer loop vertex -5E-001 -0,5 +0 "
                      "vertex .5 .5 0. vertex -.5 .25 0 endloop endfacet endsolid vertex facet"),
        both_triangles);
}

TEST_F(ModelFiles, ABinaryStlHasColoursInEitherOrder) {
    for (const auto& [title, bits] :
         {std::pair<std::string, std::uint16_t>{"solid", 0xfc00}, {"COLOR=", 0x001f}}) {
        const Mesh mesh =
            read("a.stl", fmt::format("{:80}", title) + binary<std::uint32_t>({1}) +
                              binary<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0}) + binary({bits}));
        EXPECT_THAT(at_corners(mesh, mesh.colors), ElementsAre(1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1));
    }
}

TEST_F(ModelFiles, AnObjMayContinueLinesCountBackwardsAndPutFacesFirst) {
    for (const std::string& text : {quad_obj + "f 1 2 \\\r\n 3\\\n4\n", quad_obj + "F -4 -3 -2 -1\nv 9 9 9\n",
                                    "g C:\\\nf 1/1 2/1 3/1 4/1 # quad \\\n" + quad_obj})
        EXPECT_EQ(positions("a.obj", text), both_triangles) << text;
    EXPECT_THAT(*read("a.obj", quad_obj + "l 1 2 3\n").parts.at(0).indices, ElementsAre(0, 1, 1, 2));
    EXPECT_EQ(refusal("a.obj", quad_obj + "cstype bezier\ndeg 3\ncurv 0 1 1 2 3 4\n").id, "bad-model");
    for (const char* line : {"f 0 1 2", "f 1 2 3.5", "v 1 2 x"})
        EXPECT_EQ(refusal("a.obj", quad_obj + line + "\nf 1 2 3\n").where.line, 5) << line;
}

TEST_F(ModelFiles, AnObjMayHaveSeveralMaterialFilesWithOptionsBeforeAPicture) {
    folder.write("a.mtl", "\xef\xbb\xbfnewmtl Material #1\n\tKd 0.5\n");
    folder.write("b.mtl", "newmtl b\nmap_Kd -s 2 2 2 -clamp on -imfchan r 1 old wood.png\nKd 1 1 1\n");
    const Mesh mesh =
        read("a.obj", "mtllib a.mtl b.mtl\n" + quad_obj + "usemtl Material #1\nf 1 2 3\nusemtl b\nf 1 3 4\n");
    EXPECT_EQ(mesh.parts.at(0).base_color, (TextureSource{.texels = {{0.5, 0.5, 0.5, 1}}}));
    EXPECT_EQ(mesh.parts.at(1).base_color, (TextureSource{.files = {folder / "1 old wood.png"}}));
}

TEST_F(ModelFiles, MayNotNamePrivateFiles) {
    folder.write(".env", "secret");
    folder.write("a.mtl", "newmtl a\nmap_Kd .env\n");
    EXPECT_EQ(refusal("a.obj", "mtllib .env\n" + quad_obj).id, "private-file");
    EXPECT_EQ(refusal("a.obj", "mtllib a.mtl\n" + quad_obj).id, "private-file");
    EXPECT_EQ(refusal("a.gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}],
        "buffers": [{"uri": ".env", "byteLength": 12}], "bufferViews": [{"buffer": 0, "byteLength": 12}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}]})")
                  .id,
              "private-file");
}

TEST_F(ModelFiles, ThatAreDamagedAtRandomAreRefusedOrHaveOnlyIndicesInRange) {
    std::mt19937 random(11);
    constexpr std::string_view letters = "0123456789-./\\# \n\xff";
    for (const std::string name :
         {"strip.ply", "texcoord-for-each-face.ply", "upper-case.stl", "comment-ends-in-backslash.obj"})
        for (int round = 0; round < 300; ++round) {
            std::string bytes = sample(name);
            for (int change = 0; change < 2; ++change)
                bytes[random() % bytes.size()] = letters[random() % letters.size()];
            try {
                const Mesh mesh = read(name, bytes);
                for (const MeshPart& part : mesh.parts)
                    ASSERT_THAT(*part.indices, testing::Each(testing::Lt(mesh.vertex_count))) << bytes;
            } catch (const Refusal& refused) {
                ASSERT_EQ(refused.diagnostic.id, "bad-model") << bytes;
            }
        }
}

TEST(Polygons, TrianglesOfAConcaveOneAllFaceItsWayAndAddUpToItsArea) {
    std::mt19937 random(7);
    for (std::size_t count = 4; count < 60; ++count) {
        std::vector<glm::dvec3> corners;
        for (std::size_t at = 0; at < count; ++at) {
            const double angle = 6.283 * static_cast<double>(at) / static_cast<double>(count);
            corners.push_back(glm::dvec3(std::cos(angle), 0, std::sin(angle)) *
                              std::uniform_real_distribution(0.1, 1.0)(random));
        }
        double area = 0;
        for (std::size_t at = 0; at < count; ++at)
            area += glm::cross(corners[at], corners[(at + 1) % count]).y;
        const std::vector<std::size_t> triangles = triangulate(corners);
        ASSERT_EQ(triangles.size(), (count - 2) * 3);
        for (std::size_t at = 0; at < triangles.size(); at += 3) {
            const glm::dvec3 first = corners[triangles[at]];
            const double part =
                glm::cross(corners[triangles[at + 1]] - first, corners[triangles[at + 2]] - first).y;
            EXPECT_LE(part, 0) << count;
            area -= part;
        }
        EXPECT_NEAR(area, 0, 1e-9) << count;
    }
}

}  // namespace
}  // namespace gsplay::test
