// Where OpenGL has one GLenum for everything, Vulkan has a type for each choice. These give Vulkan's word for
// each of the plan's.

#include "vk/enums.hpp"

namespace gsplay::vulkan {

vk::ShaderStageFlagBits to_vulkan(Stage stage) {
    using enum vk::ShaderStageFlagBits;
    switch (stage) {
        case Stage::vertex: return eVertex;
        case Stage::tess_control: return eTessellationControl;
        case Stage::tess_evaluation: return eTessellationEvaluation;
        case Stage::geometry: return eGeometry;
        case Stage::fragment: return eFragment;
        case Stage::mesh: return eMeshEXT;
        case Stage::compute: return eCompute;
    }
    return {};
}

vk::DescriptorType to_vulkan(glsl::SamplerLayout::Descriptor descriptor) {
    using enum vk::DescriptorType;
    switch (descriptor) {
        case glsl::SamplerLayout::Descriptor::combined: return eCombinedImageSampler;
        case glsl::SamplerLayout::Descriptor::image: return eSampledImage;
        case glsl::SamplerLayout::Descriptor::sampler: return eSampler;
        case glsl::SamplerLayout::Descriptor::texel_buffer: return eUniformTexelBuffer;
    }
    return {};
}

vk::PrimitiveTopology to_vulkan(Topology topology) {
    using enum vk::PrimitiveTopology;
    switch (topology) {
        case Topology::points: return ePointList;
        case Topology::lines: return eLineList;
        case Topology::line_strip: return eLineStrip;
        case Topology::line_loop: return eLineList;  // Vulkan has none, so its route makes it a list.
        case Topology::triangles: return eTriangleList;
        case Topology::triangle_strip: return eTriangleStrip;
        case Topology::triangle_fan: return eTriangleFan;
        case Topology::lines_adjacency: return eLineListWithAdjacency;
        case Topology::line_strip_adjacency: return eLineStripWithAdjacency;
        case Topology::triangles_adjacency: return eTriangleListWithAdjacency;
        case Topology::triangle_strip_adjacency: return eTriangleStripWithAdjacency;
        case Topology::patches: return ePatchList;
    }
    return {};
}

vk::PolygonMode to_vulkan(PolygonMode mode) {
    using enum vk::PolygonMode;
    switch (mode) {
        case PolygonMode::fill: return eFill;
        case PolygonMode::line: return eLine;
        case PolygonMode::point: return ePoint;
    }
    return {};
}

vk::CullModeFlagBits to_vulkan(Cull cull) {
    using enum vk::CullModeFlagBits;
    switch (cull) {
        case Cull::none: return eNone;
        case Cull::front: return eFront;
        case Cull::back: return eBack;
        case Cull::both: return eFrontAndBack;
    }
    return {};
}

vk::CompareOp to_vulkan(Comparison comparison) {
    using enum vk::CompareOp;
    switch (comparison) {
        case Comparison::never: return eNever;
        case Comparison::less: return eLess;
        case Comparison::equal: return eEqual;
        case Comparison::less_equal: return eLessOrEqual;
        case Comparison::greater: return eGreater;
        case Comparison::not_equal: return eNotEqual;
        case Comparison::greater_equal: return eGreaterOrEqual;
        case Comparison::always: return eAlways;
    }
    return {};
}

vk::StencilOp to_vulkan(StencilOp op) {
    using enum vk::StencilOp;
    switch (op) {
        case StencilOp::keep: return eKeep;
        case StencilOp::zero: return eZero;
        case StencilOp::replace: return eReplace;
        case StencilOp::increment: return eIncrementAndClamp;
        case StencilOp::decrement: return eDecrementAndClamp;
        case StencilOp::invert: return eInvert;
        case StencilOp::increment_wrap: return eIncrementAndWrap;
        case StencilOp::decrement_wrap: return eDecrementAndWrap;
    }
    return {};
}

vk::BlendFactor to_vulkan(BlendFactor factor) {
    using enum vk::BlendFactor;
    switch (factor) {
        case BlendFactor::zero: return eZero;
        case BlendFactor::one: return eOne;
        case BlendFactor::src_color: return eSrcColor;
        case BlendFactor::one_minus_src_color: return eOneMinusSrcColor;
        case BlendFactor::dst_color: return eDstColor;
        case BlendFactor::one_minus_dst_color: return eOneMinusDstColor;
        case BlendFactor::src_alpha: return eSrcAlpha;
        case BlendFactor::one_minus_src_alpha: return eOneMinusSrcAlpha;
        case BlendFactor::dst_alpha: return eDstAlpha;
        case BlendFactor::one_minus_dst_alpha: return eOneMinusDstAlpha;
        case BlendFactor::constant_color: return eConstantColor;
        case BlendFactor::one_minus_constant_color: return eOneMinusConstantColor;
        case BlendFactor::constant_alpha: return eConstantAlpha;
        case BlendFactor::one_minus_constant_alpha: return eOneMinusConstantAlpha;
        case BlendFactor::src1_color: return eSrc1Color;
        case BlendFactor::one_minus_src1_color: return eOneMinusSrc1Color;
        case BlendFactor::src1_alpha: return eSrc1Alpha;
        case BlendFactor::one_minus_src1_alpha: return eOneMinusSrc1Alpha;
        case BlendFactor::src_alpha_saturate: return eSrcAlphaSaturate;
    }
    return {};
}

vk::LogicOp to_vulkan(LogicOp op) {
    using enum vk::LogicOp;
    switch (op) {
        case LogicOp::clear: return eClear;
        case LogicOp::both: return eAnd;
        case LogicOp::and_reverse: return eAndReverse;
        case LogicOp::copy: return eCopy;
        case LogicOp::and_inverted: return eAndInverted;
        case LogicOp::noop: return eNoOp;
        case LogicOp::differing: return eXor;
        case LogicOp::either: return eOr;
        case LogicOp::nor: return eNor;
        case LogicOp::equiv: return eEquivalent;
        case LogicOp::invert: return eInvert;
        case LogicOp::or_reverse: return eOrReverse;
        case LogicOp::copy_inverted: return eCopyInverted;
        case LogicOp::or_inverted: return eOrInverted;
        case LogicOp::nand: return eNand;
        case LogicOp::set: return eSet;
    }
    return {};
}

vk::BlendOp to_vulkan(BlendOp op) {
    using enum vk::BlendOp;
    switch (op) {
        case BlendOp::add: return eAdd;
        case BlendOp::subtract: return eSubtract;
        case BlendOp::reverse_subtract: return eReverseSubtract;
        case BlendOp::min: return eMin;
        case BlendOp::max: return eMax;
    }
    return {};
}

vk::Format to_vulkan(Format format) {
    using enum vk::Format;
    switch (format) {
        case Format::r8: return eR8Unorm;
        case Format::rg8: return eR8G8Unorm;
        case Format::rgb8:
        case Format::rgba8: return eR8G8B8A8Unorm;
        case Format::r16: return eR16Unorm;
        case Format::rg16: return eR16G16Unorm;
        case Format::rgb16:
        case Format::rgba16: return eR16G16B16A16Unorm;
        case Format::r8_snorm: return eR8Snorm;
        case Format::rg8_snorm: return eR8G8Snorm;
        case Format::rgb8_snorm:
        case Format::rgba8_snorm: return eR8G8B8A8Snorm;
        case Format::r16_snorm: return eR16Snorm;
        case Format::rg16_snorm: return eR16G16Snorm;
        case Format::rgb16_snorm:
        case Format::rgba16_snorm: return eR16G16B16A16Snorm;
        case Format::r16f: return eR16Sfloat;
        case Format::rg16f: return eR16G16Sfloat;
        case Format::rgb16f:
        case Format::rgba16f: return eR16G16B16A16Sfloat;
        case Format::r32f: return eR32Sfloat;
        case Format::rg32f: return eR32G32Sfloat;
        case Format::rgb32f:
        case Format::rgba32f: return eR32G32B32A32Sfloat;
        case Format::r8i: return eR8Sint;
        case Format::rg8i: return eR8G8Sint;
        case Format::rgb8i:
        case Format::rgba8i: return eR8G8B8A8Sint;
        case Format::r16i: return eR16Sint;
        case Format::rg16i: return eR16G16Sint;
        case Format::rgb16i:
        case Format::rgba16i: return eR16G16B16A16Sint;
        case Format::r32i: return eR32Sint;
        case Format::rg32i: return eR32G32Sint;
        case Format::rgb32i:
        case Format::rgba32i: return eR32G32B32A32Sint;
        case Format::r8ui: return eR8Uint;
        case Format::rg8ui: return eR8G8Uint;
        case Format::rgb8ui:
        case Format::rgba8ui: return eR8G8B8A8Uint;
        case Format::r16ui: return eR16Uint;
        case Format::rg16ui: return eR16G16Uint;
        case Format::rgb16ui:
        case Format::rgba16ui: return eR16G16B16A16Uint;
        case Format::r32ui: return eR32Uint;
        case Format::rg32ui: return eR32G32Uint;
        case Format::rgb32ui:
        case Format::rgba32ui: return eR32G32B32A32Uint;
        case Format::srgb8:
        case Format::srgb8_alpha8: return eR8G8B8A8Srgb;
        case Format::rgb565: return eR5G6B5UnormPack16;
        case Format::rgba4: return eB4G4R4A4UnormPack16;
        case Format::rgb5_a1: return eA1R5G5B5UnormPack16;
        case Format::rgb10_a2: return eA2B10G10R10UnormPack32;
        case Format::rgb10_a2ui: return eA2B10G10R10UintPack32;
        case Format::r11f_g11f_b10f: return eB10G11R11UfloatPack32;
        case Format::rgb9_e5: return eE5B9G9R9UfloatPack32;
        case Format::depth16: return eD16Unorm;
        case Format::depth24: return eX8D24UnormPack32;
        case Format::depth32f: return eD32Sfloat;
        case Format::depth24_stencil8: return eD24UnormS8Uint;
        case Format::depth32f_stencil8: return eD32SfloatS8Uint;
        case Format::rgtc1: return eBc4UnormBlock;
        case Format::signed_rgtc1: return eBc4SnormBlock;
        case Format::rgtc2: return eBc5UnormBlock;
        case Format::signed_rgtc2: return eBc5SnormBlock;
        case Format::rgb_dxt1: return eBc1RgbUnormBlock;
        case Format::rgba_dxt1: return eBc1RgbaUnormBlock;
        case Format::dxt3: return eBc2UnormBlock;
        case Format::dxt5: return eBc3UnormBlock;
        case Format::srgb_dxt1: return eBc1RgbSrgbBlock;
        case Format::srgb_alpha_dxt1: return eBc1RgbaSrgbBlock;
        case Format::srgb_dxt3: return eBc2SrgbBlock;
        case Format::srgb_dxt5: return eBc3SrgbBlock;
    }
    return {};
}

vk::ImageViewType to_vulkan(TextureKind kind) {
    using enum vk::ImageViewType;
    switch (kind) {
        case TextureKind::d1: return e1D;
        case TextureKind::d2: return e2D;
        case TextureKind::d3: return e3D;
        case TextureKind::cube: return eCube;
        case TextureKind::rectangle: return e2D;  // Vulkan has none: the shader scales its coordinates.
        case TextureKind::d1_array: return e1DArray;
        case TextureKind::d2_array: return e2DArray;
        case TextureKind::cube_array: return eCubeArray;
        case TextureKind::buffer: break;  // It is no image.
    }
    return {};
}

vk::SamplerAddressMode to_vulkan(Wrap wrap) {
    using enum vk::SamplerAddressMode;
    switch (wrap) {
        case Wrap::repeat: return eRepeat;
        case Wrap::mirrored_repeat: return eMirroredRepeat;
        case Wrap::clamp_to_edge: return eClampToEdge;
        case Wrap::clamp_to_border: return eClampToBorder;
    }
    return {};
}

vk::ComponentSwizzle to_vulkan(Swizzle swizzle) {
    using enum vk::ComponentSwizzle;
    switch (swizzle) {
        case Swizzle::red: return eR;
        case Swizzle::green: return eG;
        case Swizzle::blue: return eB;
        case Swizzle::alpha: return eA;
        case Swizzle::zero: return eZero;
        case Swizzle::one: return eOne;
    }
    return {};
}

vk::PresentModeKHR to_vulkan(PresentMode mode) {
    using enum vk::PresentModeKHR;
    switch (mode) {
        case PresentMode::immediate: return eImmediate;
        case PresentMode::mailbox: return eMailbox;
        case PresentMode::fifo: return eFifo;
        case PresentMode::fifo_relaxed: return eFifoRelaxed;
    }
    return {};
}

std::optional<PresentMode> from_vulkan(vk::PresentModeKHR mode) {
    for (const PresentMode ours :
         {PresentMode::immediate, PresentMode::mailbox, PresentMode::fifo, PresentMode::fifo_relaxed})
        if (to_vulkan(ours) == mode) return ours;
    return std::nullopt;
}

vk::Format attribute_format(const ValueType& type) {
    using enum vk::Format;
    constexpr std::array reals{eR32Sfloat, eR32G32Sfloat, eR32G32B32Sfloat, eR32G32B32A32Sfloat};
    constexpr std::array integers{eR32Sint, eR32G32Sint, eR32G32B32Sint, eR32G32B32A32Sint};
    constexpr std::array naturals{eR32Uint, eR32G32Uint, eR32G32B32Uint, eR32G32B32A32Uint};
    const auto& by_rows = type.scalar == Scalar::real      ? reals
                          : type.scalar == Scalar::integer ? integers
                                                           : naturals;
    return by_rows.at(type.rows - 1);
}

}  // namespace gsplay::vulkan
