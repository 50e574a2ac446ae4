#include "common/plan/primitives.hpp"
#include "common/plan/uniform_blocks.hpp"

#include <gtest/gtest.h>

namespace gsplay {
namespace {

using Indices = std::vector<std::uint32_t>;

TEST(ListIndices, StartAtTheDrawsFirstVertex) {
    EXPECT_EQ(list_indices({.topology = Topology::line_loop, .first = 4, .count = 3}),
              (Indices{4, 5, 5, 6, 6, 4}));
}

TEST(ListIndices, AreEmptyForTooFewVertices) {
    EXPECT_EQ(list_indices({.topology = Topology::line_loop, .count = 1}), Indices{});
    EXPECT_EQ(list_indices({.topology = Topology::triangle_strip_adjacency, .count = 5}), Indices{});
}

TEST(ListIndices, PutTheFirstCornerWhereARotatingDeviceStarts) {
    EXPECT_EQ(list_indices({.topology = Topology::triangles, .count = 3}, 1), (Indices{2, 0, 1}));
    EXPECT_EQ(list_indices({.topology = Topology::triangle_strip, .count = 4}, 2),
              (Indices{1, 2, 0, 1, 3, 2}));
    EXPECT_EQ(list_indices({.topology = Topology::triangles_adjacency, .count = 6}, 1),
              (Indices{4, 5, 0, 1, 2, 3}));
}

TEST(BlockWriter, SpreadsARowMajorMatrixAndAnArray) {
    BlockWriter writer;
    writer.add(0, {.rows = 3, .columns = 2}, 0, {.matrix_stride = 16, .row_major = true});
    writer.add(6, {.array_size = 2}, 16, {.offset = 32, .array_stride = 8});
    Indices block(16);
    writer.write(Indices{1, 2, 3, 4, 5, 6, 7, 8}, reinterpret_cast<std::uint8_t*>(block.data()));
    EXPECT_EQ(block, (Indices{1, 4, 0, 0, 2, 5, 0, 0, 3, 6, 0, 0, 7, 0, 8, 0}));
}

}  // namespace
}  // namespace gsplay
