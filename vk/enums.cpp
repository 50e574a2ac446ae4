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
        case Format::rgba8: return eR8G8B8A8Unorm;
        case Format::srgb8_alpha8: return eR8G8B8A8Srgb;
        case Format::rgba16f: return eR16G16B16A16Sfloat;
        case Format::rgba32f: return eR32G32B32A32Sfloat;
        case Format::r32f: return eR32Sfloat;
        case Format::rgba32i: return eR32G32B32A32Sint;
        case Format::rgba32ui: return eR32G32B32A32Uint;
        case Format::depth32f: return eD32Sfloat;
        case Format::depth32f_stencil8: return eD32SfloatS8Uint;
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

vk::BorderColor to_vulkan(Border border, Format format) {
    using enum vk::BorderColor;
    switch (border) {
        case Border::transparent_black:
            return is_integer(format) ? eIntTransparentBlack : eFloatTransparentBlack;
        case Border::black: return is_integer(format) ? eIntOpaqueBlack : eFloatOpaqueBlack;
        case Border::white: return is_integer(format) ? eIntOpaqueWhite : eFloatOpaqueWhite;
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
