#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <glm/glm.hpp>

#include "common/assets/assets.hpp"
#include "common/assets/mesh/mesh.hpp"
#include "common/assets/mesh/model.hpp"
#include "common/assets/mesh/shapes.hpp"
#include "tests/support/places.hpp"
#include "tests/unit/refused.hpp"

namespace gsplay::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

std::vector<float> floats_of(const Words& words, std::size_t first, std::size_t count) {
    std::vector<float> values(count);
    for (std::size_t index = 0; index < count; ++index)
        values[index] = std::bit_cast<float>(words->at(first + index));
    return values;
}

glm::vec3 vec3_of(const Words& words, std::size_t vertex) {
    const std::vector<float> values = floats_of(words, vertex * 3, 3);
    return {values[0], values[1], values[2]};
}

auto is_about(const std::vector<float>& values) {
    return Pointwise(FloatNear(1e-5F), values);
}

template <typename Value>
std::string bytes_of(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

const std::string square_obj = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 3 4\n";
const std::string triangle_ply =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
    "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"
    "property list uchar int vertex_indices\nend_header\n0 0 0 255 0 0\n1 0 0 0 255 0\n0 1 0 0 0 255\n3 0 1 "
    "2\n";
const std::string triangle_stl =
    "solid t\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 0 1 0\nvertex 0 0 1\nendloop\nendfacet\n"
    "endsolid t\n";

struct Models : testing::Test {
    Mesh read(const std::string& name, std::string_view bytes) {
        return read_model(folder.write(name, bytes), {}, files, warnings);
    }
    std::string refusal(const std::string& name, std::string_view bytes) {
        const Diagnostic diagnostic = refused([&] { read(name, bytes); });
        EXPECT_EQ(diagnostic.where.file, folder / name);
        return diagnostic.id;
    }
    /// A triangle under a parent that moves it 10 along x, and a child that scales it.
    std::string gltf(const std::string& scale, std::uint32_t last_index) {
        folder.write("t.bin", bytes_of<float>({1, 0, 0, 0, 1, 0, 0, 0, 1}) +
                                  bytes_of<std::uint32_t>({0, 1, last_index}));
        return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
            "nodes": [{"translation": [10, 0, 0], "children": [1]}, {"mesh": 0, "scale": [)" +
               scale + R"(]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 0}, "indices": 1, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 1, 1], "baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}], "images": [{"uri": "data:image/png;base64,UDYgMSAxIDI1NQpkZGQ="}],
            "buffers": [{"uri": "t.bin", "byteLength": 48}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 12}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                          {"bufferView": 1, "componentType": 5125, "count": 3, "type": "SCALAR"}]})";
    }

    Scratch folder;
    FileSet files;
    Diagnostics warnings;
};

TEST(Shapes, SurfacesFaceTheWayOfTheirNormalsAndStayInTheBox) {
    for (const char* name : {"quad", "grid", "cube", "sphere", "icosphere", "torus", "knot"}) {
        const Mesh mesh = make_shape(name);
        const std::vector<std::uint32_t>& indices = *mesh.parts.at(0).indices;
        for (std::size_t at = 0; at < indices.size(); at += 3) {
            const auto corner = [&](std::size_t index) {
                return vec3_of(mesh.positions, indices[at + index]);
            };
            const glm::vec3 face = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
            ASSERT_GT(glm::dot(face, vec3_of(mesh.normals, indices[at])), 0.9F) << name;
        }
        EXPECT_LE(glm::length(glm::max(-mesh.bounds.low, mesh.bounds.high)), std::sqrt(3.0F)) << name;
    }
}

TEST(Shapes, ClosedOnesWeldToTheirEulerCharacteristic) {
    for (const auto& [name, characteristic] : std::map<std::string, int>{
             {"cube", 2}, {"sphere", 2}, {"icosphere", 2}, {"torus", 0}, {"knot", 0}}) {
        const Mesh mesh = make_shape(name, 13);
        const auto count = [&](Primitive primitive) { return std::ssize(*indices_as(mesh, primitive)[0]); };
        EXPECT_EQ(count(Primitive::points) - count(Primitive::lines) / 2 + count(Primitive::triangles) / 3,
                  characteristic)
            << name;
    }
}

TEST(Shapes, DetailSaysHowManyPointsAndHasBounds) {
    EXPECT_THAT(floats_of(make_shape("point_grid", 3).positions, 0, 6), is_about({-1, 0, 1, 0, 0, 1}));
    EXPECT_EQ(make_shape("point_cloud", 77).vertex_count, 77U);
    EXPECT_THAT(*indices_as(make_shape("curve", 3), Primitive::lines_adjacency)[0],
                ElementsAre(0, 0, 1, 2, 0, 1, 2, 3, 1, 2, 3, 3));
    EXPECT_EQ(indices_as(make_shape("curve"), Primitive::triangles)[0], nullptr);
    EXPECT_EQ(refused([] { make_shape("sphere", 1'000'000); }).id, "past-limit");
    EXPECT_EQ(refused([] { make_shape("sphere", 2); }).id, "out-of-range");
    EXPECT_EQ(refused([] { make_shape("teapot"); }).id, "unknown-shape");
}

TEST_F(Models, AnObjWithNoNormalsGetsThemAndIsNotRescaled) {
    const Mesh mesh =
        read("Caf\xc3\xa9 1.OBJ", "\xef\xbb\xbfv 0 0 5\r\nv 30 0 5\r\nv 30 20 5\r\nv 0 20 5\r\nf 1 2 3 4");
    EXPECT_EQ(mesh.parts.at(0).indices->size(), 6U);
    EXPECT_EQ(mesh.bounds.low, glm::vec3(0, 0, 5));
    EXPECT_EQ(mesh.bounds.high, glm::vec3(30, 20, 5));
    EXPECT_EQ(vec3_of(mesh.normals, 3), glm::vec3(0, 0, 1));
    EXPECT_FALSE(mesh.parts[0].base_color);
}

TEST_F(Models, TangentsFollowTheTextureAndKnowWhenItIsMirrored) {
    const Mesh mesh = read("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 0 1\nvt 1 0\nf 1/1 2/2 3/3\n");
    EXPECT_THAT(floats_of(mesh.tangents, 0, 4), is_about({0, 1, 0, -1}));
    EXPECT_EQ(vec3_of(mesh.bitangents, 0), glm::vec3(1, 0, 0));
}

TEST_F(Models, AnOpenEdgeHasTheTrianglesOwnThirdVertexAcrossIt) {
    const Mesh mesh = read("a.obj", square_obj);
    EXPECT_THAT(*indices_as(mesh, Primitive::triangles_adjacency)[0],
                ElementsAre(0, 2, 1, 0, 2, 3, 0, 1, 2, 0, 3, 2));
    EXPECT_THAT(*indices_as(mesh, Primitive::lines)[0], ElementsAre(0, 1, 1, 2, 2, 0, 2, 3, 3, 0));
    EXPECT_THAT(*indices_as(mesh, Primitive::points)[0], ElementsAre(0, 1, 2, 3));
}

TEST_F(Models, AThirdTriangleOnAnEdgeIsOpenThere) {
    const Mesh mesh = read("a.obj", square_obj + "v 0 0 1\nf 1 3 5\n");
    EXPECT_THAT(*indices_as(mesh, Primitive::triangles_adjacency)[0],
                ElementsAre(0, 2, 1, 0, 2, 3, 0, 1, 2, 0, 3, 2, 0, 4, 2, 0, 4, 2));
}

TEST_F(Models, EachMaterialIsAPartAndNeighboursCrossParts) {
    folder.write("a.mtl", "newmtl red\nKd 1 0 0\nnewmtl wood\nKd 0 0 0\nmap_Kd maps\\wood.png\n");
    const Mesh mesh = read("a.obj",
                           "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
                           "usemtl red\nf 1 2 3\nusemtl wood\nf 1 3 4\n");
    EXPECT_EQ(mesh.parts.at(0).base_color, (TextureSource{.texels = {{1, 0, 0, 1}}}));
    EXPECT_EQ(mesh.parts.at(1).base_color, (TextureSource{.files = {folder / "maps/wood.png"}}));
    EXPECT_THAT(*indices_as(mesh, Primitive::triangles_adjacency)[0], ElementsAre(0, 2, 1, 0, 2, 3));
    EXPECT_TRUE(files.contains(folder / "a.mtl"));
}

TEST_F(Models, APictureIsFoundThoughItsPathWasWrittenOnAnotherMachine) {
    folder.write("Textures/Old Wood.PNG", "");
    folder.write("stone.png", "");
    folder.write("maps/stone.png", "");
    for (const auto& [written, found] :
         std::map<std::string, std::string>{{R"(C:\Users\me\old wood.png)", "Textures/Old Wood.PNG"},
                                            {R"(D:\\art\\MAPS\\stone.png)", "maps/stone.png"},
                                            {"/gone/away/stone.png", "stone.png"},
                                            {"\"stone.png\"  ", "stone.png"},
                                            {"maps/gone.png", "maps/gone.png"}}) {
        folder.write("a.mtl", "newmtl m\r\nmap_Kd " + written + "\r\n");
        EXPECT_THAT(
            read("a.obj", "mtllib a.mtl\nusemtl m\n" + square_obj).parts.at(0).base_color.value().files,
            ElementsAre(folder / found));
    }
}

TEST_F(Models, PicturesLieBesideTheirMaterialFile) {
    folder.write("looks/wood.png", "");
    folder.write("looks/all.mtl", "newmtl m\nmap_Kd wood.png\n");
    const Mesh mesh = read("a.obj", "mtllib .\\Looks\\ALL.MTL\nusemtl m\n" + square_obj);
    EXPECT_THAT(mesh.parts.at(0).base_color.value().files, ElementsAre(folder / "looks/wood.png"));
    EXPECT_TRUE(warnings.all().empty());
}

TEST_F(Models, AnObjThatWasTypedMayHaveIndentsCommentsAndShortNumbers) {
    const Mesh mesh =
        read("a.obj", "  v .5 0 0 # one\n\tv 0 -.25 0\nv 0 0 1 1 0 0 1\n  f 1 2 -1 # the face\n");
    EXPECT_THAT(floats_of(mesh.positions, 0, 9), is_about({0.5F, 0, 0, 0, -0.25F, 0, 0, 0, 1}));
}

TEST_F(Models, AFaultInAnObjIsRefusedByItsLine) {
    for (const char* line : {"f 1 2 5", "f 1 2 -5", "f 1/1 2/2 3/1", "f 1//1 2//1 3//2", "v 1 2"}) {
        const Diagnostic fault =
            refused([&] { read("a.obj", square_obj + "vt 0 0\r\nvn 0 0 1\r\n" + line + "\nf 1 2 3\n"); });
        EXPECT_EQ(fault.id, "bad-model") << line;
        EXPECT_EQ(fault.where.line, 9) << line;
    }
}

TEST_F(Models, ABinaryStlMayBePaddedAndMayStartLikeAText) {
    const Mesh mesh =
        read("a.stl", "solid" + std::string(75, ' ') + bytes_of<std::uint32_t>({1}) +
                          bytes_of<float>({0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0}) + std::string(9, '\0'));
    EXPECT_EQ(mesh.bounds.high, glm::vec3(2, 3, 0));
}

TEST_F(Models, AGlbSaysHowLongItShouldBe) {
    const Diagnostic fault = refused([&] { read("a.glb", "glTF" + bytes_of<std::uint32_t>({2, 4321})); });
    EXPECT_THAT(fault.cause, testing::HasSubstr("4321"));
}

TEST_F(Models, AMissingMaterialFileIsWarnedOf) {
    read("a.obj", "mtllib gone.mtl\n" + square_obj);
    EXPECT_TRUE(warnings.has("missing-material"));
}

TEST_F(Models, NodeTransformsApplyAndAMirrorKeepsTheFront) {
    const Mesh mesh = read("a.gltf", gltf("-2, 1, 1", 2));
    EXPECT_THAT(floats_of(mesh.positions, 0, 9), is_about({8, 0, 0, 10, 1, 0, 10, 0, 1}));
    EXPECT_EQ(vec3_of(mesh.normals, 0), glm::vec3(-1, 0, 0));
    EXPECT_THAT(*mesh.parts.at(0).indices, ElementsAre(0, 2, 1));
    EXPECT_THAT(make_texture(mesh.parts[0].base_color.value(), {"map"}, {}).levels[0],
                ElementsAre(100, 50, 100, 255));
}

TEST_F(Models, PlyHasColoursOrOnlyPointsAndStlGetsNormals) {
    EXPECT_THAT(floats_of(read("a.ply", triangle_ply).colors, 4, 4), is_about({0, 1, 0, 1}));
    const Mesh cloud = read("b.ply",
                            "ply\nformat binary_little_endian 1.0\nelement vertex 2\nproperty float x\n"
                            "property float y\nproperty float z\nend_header\n" +
                                bytes_of<float>({1, 2, 3, 4, 5, 6}));
    EXPECT_EQ(cloud.parts.at(0).topology, Topology::points);
    EXPECT_EQ(cloud.bounds.high, glm::vec3(4, 5, 6));
    EXPECT_EQ(vec3_of(read("a.stl", triangle_stl).normals, 0), glm::vec3(1, 0, 0));
}

TEST_F(Models, ABinaryPlyMayStartWithTheByteOfALineFeed) {
    const auto x = std::bit_cast<float>(0x3f80000aU);
    const Mesh mesh = read("a.ply",
                           "ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty float x\n"
                           "property float y\nproperty float z\nend_header\n" +
                               bytes_of<float>({x, 2, 3}));
    EXPECT_EQ(mesh.bounds.high, glm::vec3(x, 2, 3));
}

TEST_F(Models, EveryTruncationOfAFileThatCanShowItIsRefused) {
    const std::string binary_stl = std::string(80, ' ') + bytes_of<std::uint32_t>({1}) +
                                   bytes_of<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0}) +
                                   std::string(2, '\0');
    for (const auto& [name, bytes] : std::map<std::string, std::string>{{"a.ply", triangle_ply},
                                                                        {"a.stl", triangle_stl},
                                                                        {"b.stl", binary_stl},
                                                                        {"a.gltf", gltf("1, 1, 1", 2)}}) {
        EXPECT_EQ(read(name, bytes).vertex_count, 3U);
        for (std::size_t size = 0; size + 3 < bytes.size(); size += 1 + bytes.size() / 50)
            EXPECT_EQ(refusal(name, bytes.substr(0, size)), "bad-model") << name << " at " << size;
    }
    EXPECT_EQ(refusal("a.obj", square_obj.substr(0, square_obj.size() - 3)), "bad-model");
}

TEST_F(Models, BadIndicesAndOtherContentsAreRefused) {
    EXPECT_EQ(refusal("a.obj", square_obj + "f 1 2 9\n"), "bad-model");
    EXPECT_EQ(refusal("a.ply", triangle_ply.substr(0, triangle_ply.size() - 2) + "7\n"), "bad-model");
    EXPECT_EQ(refusal("a.gltf", gltf("1, 1, 1", 3)), "bad-model");
    EXPECT_EQ(refusal("b.obj", "<html>There is no such page.</html>\n"), "bad-model");
    EXPECT_EQ(refusal("c.obj", "v nan 0 0\n" + square_obj), "bad-model");
}

TEST_F(Models, AreKeptUntilOneOfTheirFilesChanges) {
    Assets assets;
    folder.write("a.mtl", "newmtl red\nKd 1 0 0\n");
    const MeshSource source{folder.write("a.obj", "mtllib a.mtl\nusemtl red\n" + square_obj)};
    const auto first = assets.mesh(source, {}, files, warnings);
    files.clear();
    EXPECT_EQ(assets.mesh(source, {}, files, warnings), first);
    EXPECT_TRUE(files.contains(folder / "a.mtl"));
    EXPECT_EQ(assets.indices(first, 0, Primitive::lines), assets.indices(first, 0, Primitive::lines));

    folder.write("a.mtl", "newmtl red\nKd 0.5 0 0\n");
    EXPECT_EQ(assets.mesh(source, {}, files, warnings)->parts[0].base_color.value().texels[0][0], 0.5);
}

TEST_F(Models, ThatNothingUsesAreDroppedPastTheBudget) {
    Assets assets(0);
    const auto shape = [&](const char* name) { return assets.mesh({.shape = name}, {}, files, warnings); };
    const Words in_a_plan = shape("quad")->positions;
    const std::weak_ptr<const Mesh> unused = shape("cube");
    shape("grid");
    EXPECT_TRUE(unused.expired());
    EXPECT_EQ(shape("quad")->positions, in_a_plan);
}

}  // namespace
}  // namespace gsplay::test
