#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "app/window/window_system.hpp"
#include "vk/memory.hpp"
#include "vk/queries.hpp"

namespace gsplay::vulkan {
namespace {

TEST(MemoryTypes, ThePreferredComeFirstAndTheUnusableNever) {
    using enum vk::MemoryPropertyFlagBits;
    using testing::ElementsAre;
    vk::PhysicalDeviceMemoryProperties memory;
    memory.memoryHeaps[0].size = 1000;
    memory.memoryHeaps[1].size = 100;
    for (const vk::MemoryType type : {vk::MemoryType{eDeviceLocal, 0},
                                      {eHostVisible | eHostCoherent, 0},
                                      {eHostVisible | eHostCached, 0},
                                      {eDeviceLocal | eHostVisible | eHostCoherent, 1},
                                      {eDeviceLocal | eDeviceCoherentAMD, 0},
                                      {eDeviceLocal | eProtected, 0}})
        memory.memoryTypes[memory.memoryTypeCount++] = type;

    EXPECT_THAT(memory_types(memory, {50, 1, 0x3f}, {}, eDeviceLocal), ElementsAre(0, 3, 1, 2));
    EXPECT_THAT(memory_types(memory, {500, 1, 0x3e}, {}, eDeviceLocal), ElementsAre(1, 2));
    // Cached memory is worth more to a reader than coherent memory.
    EXPECT_THAT(memory_types(memory, {50, 1, 0x3f}, eHostVisible, eHostCached), ElementsAre(2, 1, 3));
}

TEST(Timestamps, CountOnAcrossTheWrapOfAShortClock) {
    EXPECT_EQ(ticks_between((1ULL << 36) - 3, 4, 36), 7U);
    EXPECT_EQ(ticks_between(5, 1ULL << 40, 64), (1ULL << 40) - 5);
}

TEST(WindowSize, SuitsTheScaleOfEveryWaylandScreen) {
    EXPECT_EQ(window::size_for_scales({801, 601}, {}), glm::ivec2(801, 601));
    EXPECT_EQ(window::size_for_scales({801, 601}, {1, 2}), glm::ivec2(800, 600));
    EXPECT_EQ(window::size_for_scales({803, 1}, {2, 3}), glm::ivec2(798, 6));
}

}  // namespace
}  // namespace gsplay::vulkan
