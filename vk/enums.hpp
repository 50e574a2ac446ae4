#pragma once

#include <vulkan/vulkan.hpp>

#include "common/assets/texture/texture.hpp"
#include "common/plan/presenter.hpp"
#include "common/plan/state.hpp"
#include "glsl/compiler.hpp"

namespace gsplay::vulkan {

/// Vulkan counts in 32 bits, and a named field takes no value that narrows.
constexpr std::uint32_t u32(std::integral auto number) {
    return static_cast<std::uint32_t>(number);
}

vk::ShaderStageFlagBits to_vulkan(Stage stage);
vk::DescriptorType to_vulkan(glsl::SamplerLayout::Descriptor descriptor);
vk::PrimitiveTopology to_vulkan(Topology topology);
vk::PolygonMode to_vulkan(PolygonMode mode);
vk::CullModeFlagBits to_vulkan(Cull cull);
vk::CompareOp to_vulkan(Comparison comparison);
vk::StencilOp to_vulkan(StencilOp op);
vk::BlendFactor to_vulkan(BlendFactor factor);
vk::BlendOp to_vulkan(BlendOp op);
vk::LogicOp to_vulkan(LogicOp op);
/// Three channels become four. `image_format` also looks at the device.
vk::Format to_vulkan(Format format);
vk::ImageViewType to_vulkan(TextureKind kind);
vk::SamplerAddressMode to_vulkan(Wrap wrap);
vk::ComponentSwizzle to_vulkan(Swizzle swizzle);
vk::PresentModeKHR to_vulkan(PresentMode mode);

/// None for the modes of extensions.
std::optional<PresentMode> from_vulkan(vk::PresentModeKHR mode);

/// The format of one location of a vertex input whose scalars have 32 bits.
vk::Format attribute_format(const ValueType& type);

}  // namespace gsplay::vulkan
