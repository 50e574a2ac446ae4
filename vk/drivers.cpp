// Two drivers that both keep to their specs may still draw differently. OpenGL's is the reference, so
// Vulkan's shaders follow it where the specs leave a choice, and go round the faults of their own driver.

#include "vk/drivers.hpp"

#include <algorithm>

namespace gsplay::vulkan {

glsl::Arithmetic arithmetic_of(std::string_view driver) {
    const int release = glsl::mesa_release(driver);
    if (release == 0)
        return driver.find("NVIDIA") != driver.npos ? glsl::Arithmetic::nvidia : glsl::Arithmetic::plain;
    return release < 24 ? glsl::Arithmetic::mesa_before_24 : glsl::Arithmetic::mesa;
}

std::vector<Workaround> workarounds_for(VkDriverId driver) {
    std::vector<Workaround> table{
        {.name = "unsigned-remainders",
         .drivers = {VK_DRIVER_ID_MESA_LLVMPIPE, VK_DRIVER_ID_MESA_RADV, VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA,
                     VK_DRIVER_ID_MESA_NVK, VK_DRIVER_ID_MESA_TURNIP, VK_DRIVER_ID_MESA_V3DV,
                     VK_DRIVER_ID_MESA_PANVK, VK_DRIVER_ID_MESA_DOZEN},
         .pass = &glsl::Workarounds::unsigned_remainders,
         .reason = "GLSL leaves % of a negative number open. Mesa takes both operands as unsigned on OpenGL, "
                   "and as signed on Vulkan."},
        {.name = "components-in-turn",
         .drivers = {VK_DRIVER_ID_MESA_LLVMPIPE},
         .pass = &glsl::Workarounds::components_in_turn,
         .reason = "lavapipe writes a whole vector to change one component, so a control shader's "
                   "invocations undo each other in v[gl_InvocationID] = x."},
        {.name = "tables-as-uniforms",
         .drivers = {VK_DRIVER_ID_MESA_LLVMPIPE},
         .pass = &glsl::Workarounds::tables_as_uniforms,
         .reason = "lavapipe takes minutes to compile a large constant array, so it reads one from the block "
                   "of loose uniforms."},
        {.name = "wider-viewports",
         .drivers = {VK_DRIVER_ID_MESA_LLVMPIPE},
         .pass = &glsl::Workarounds::wider_viewports,
         .reason = "lavapipe cuts wide points and lines at the viewport's edge, and OpenGL clips only their "
                   "centres. So they get a wider viewport, and clip distances for the draw's own."},
        {.name = "no-surplus-strips",
         .drivers = {VK_DRIVER_ID_MESA_LLVMPIPE},
         .pass = &glsl::Workarounds::no_surplus_strips,
         .reason =
             "lavapipe writes past its memory when a geometry shader ends more strips than max_vertices "
             "could make primitives. So a strip that has no room for a primitive is not started."},
        {.name = "unlisted-features",
         .drivers = {VK_DRIVER_ID_MESA_LLVMPIPE},
         .pass = &glsl::Workarounds::unlisted_features,
         .reason = "lavapipe filters depth textures and blits into r11f_g11f_b10f as llvmpipe does, though "
                   "it may not list that."},
    };
    std::erase_if(table,
                  [&](const Workaround& each) { return std::ranges::count(each.drivers, driver) == 0; });
    return table;
}

}  // namespace gsplay::vulkan
