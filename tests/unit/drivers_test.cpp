#include "vk/drivers.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace gsplay::vulkan {
namespace {

TEST(Drivers, EveryMesaDriverGetsMesasOrderOfArithmetic) {
    using enum glsl::Arithmetic;
    EXPECT_EQ(arithmetic_of("4.5 (Core Profile) Mesa 22.3.6"), mesa_before_24);
    EXPECT_EQ(arithmetic_of("4.6 (Core Profile) Mesa 25.0.7-2"), mesa);
    EXPECT_EQ(arithmetic_of("4.6 (Core Profile) Mesa 100.1"), mesa);
    EXPECT_EQ(arithmetic_of("radv Mesa 24.0.9"), mesa);
    EXPECT_EQ(arithmetic_of("Intel open-source Mesa driver Mesa 23.2.1"), mesa_before_24);
    EXPECT_EQ(arithmetic_of("4.6.0 NVIDIA 550.54.15"), nvidia);
    EXPECT_EQ(arithmetic_of("NVIDIA 550.54.15"), nvidia);
    EXPECT_EQ(arithmetic_of("4.6.0 Core Profile Context 24.10.1"), plain);
}

TEST(Drivers, GetOnlyTheirOwnWorkarounds) {
    const auto names = [](VkDriverId driver) {
        std::vector<std::string_view> found;
        for (const Workaround& each : workarounds_for(driver)) found.push_back(each.name);
        return found;
    };
    using testing::ElementsAre;
    EXPECT_THAT(names(VK_DRIVER_ID_MESA_LLVMPIPE),
                ElementsAre("unsigned-remainders", "components-in-turn", "tables-as-uniforms",
                            "wider-viewports", "no-surplus-strips", "unlisted-features"));
    EXPECT_THAT(names(VK_DRIVER_ID_MESA_RADV), ElementsAre("unsigned-remainders"));
    EXPECT_THAT(names(VK_DRIVER_ID_NVIDIA_PROPRIETARY), ElementsAre());
}

}  // namespace
}  // namespace gsplay::vulkan
