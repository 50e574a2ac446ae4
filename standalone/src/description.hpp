// Plain values that describe what a scene draws. The renderer makes the Vulkan objects for each at its first
// use, and knows it again by its address. Leave `sType` and `pNext` out of Vulkan's own structures.
#pragma once

#include <vulkan/vulkan.h>

#include <bit>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

/// Vertices, indices or other data on the device.
struct Buffer {
    const char* file = nullptr;             ///< Its contents.
    VkDeviceSize size = 0;                  ///< Of one that has no file, and starts as zeros.
    VkFormat format = VK_FORMAT_UNDEFINED;  ///< Of its texels, for a `samplerBuffer`.
    /// For vertices that a draw captures: the bytes of one, and how many fit.
    uint32_t stride = 0;
    uint32_t capacity = 0;
};

/// The size of an image that is made again whenever the window is resized.
inline constexpr VkExtent3D window_size{};

/// A texture, or a target to draw into. A target starts as zero, with depth 1.
struct Image {
    const char* file =
        nullptr;  ///< A texture's texels, tightly packed: level after level, each with all its layers.
    VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
    VkImageViewType viewType = VK_IMAGE_VIEW_TYPE_2D;
    VkExtent3D extent = window_size;
    uint32_t mipLevels = 1;
    uint32_t arrayLayers = 1;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    std::vector<VkBufferImageCopy>
        regions{};  ///< Of the file, where it holds blocks, or depth in several parts.
};

/// What OpenGL keeps in a texture's parameters, and Vulkan not in a `VkSamplerCreateInfo`.
struct View {
    VkComponentMapping components{};
    uint32_t baseMipLevel = 0;
    uint32_t levelCount = VK_REMAINING_MIP_LEVELS;
    VkClearColorValue customBorderColor{};
    bool borderColorSwizzle = false;  ///< The sampler is told of `components`.
};

/// All of an image, as it is.
inline constexpr View plain_view{};

struct Shader {
    VkShaderStageFlagBits stage{};
    const char* file = nullptr;  ///< SPIR-V.
    const char* entry_point = "main";
};

/// What OpenGL links into a program, with the layout that OpenGL would work out by itself.
struct Program {
    std::vector<Shader> shaders{};
    std::vector<std::vector<VkDescriptorSetLayoutBinding>> sets{};
    VkPushConstantRange push_constants{};
};

/// The value of a specialisation constant.
struct Constant {
    uint32_t id = 0;
    uint32_t bits = 0;
};

inline constexpr VkColorComponentFlags all_channels =
    VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;

/// A program with all the state that OpenGL takes at each draw.
struct Pipeline {
    const Program* program = nullptr;
    std::vector<Constant> constants{};
    std::vector<VkVertexInputBindingDescription> bindings{};
    std::vector<VkVertexInputAttributeDescription> attributes{};
    VkPipelineInputAssemblyStateCreateInfo inputAssembly{};
    uint32_t patchControlPoints = 0;
    VkTessellationDomainOrigin domainOrigin = VK_TESSELLATION_DOMAIN_ORIGIN_UPPER_LEFT;
    bool flipped_viewport = false;  ///< A negative height, which makes y point up.
    uint32_t viewportCount = 1;
    VkPipelineRasterizationStateCreateInfo rasterization{};
    VkSampleMask sampleMask = ~0u;
    bool alphaToCoverageEnable = false;
    bool alphaToOneEnable = false;
    VkPipelineDepthStencilStateCreateInfo depthStencil{};
    std::vector<VkPipelineColorBlendAttachmentState> colorBlend{};  ///< One for each colour of the pass.
    std::optional<VkLogicOp> logicOp{};
    float blendConstants[4]{};

    // OpenGL's ways, each of which takes an extension.
    bool negativeOneToOne = false;
    VkProvokingVertexModeEXT provokingVertexMode = VK_PROVOKING_VERTEX_MODE_FIRST_VERTEX_EXT;
    VkLineRasterizationModeEXT lineRasterizationMode = VK_LINE_RASTERIZATION_MODE_DEFAULT_EXT;
};

struct VertexBuffer {
    const Buffer* buffer = nullptr;
    VkDeviceSize offset = 0;
};

/// What OpenGL keeps in a vertex array, with the arguments of the draw call.
struct Mesh {
    std::vector<VertexBuffer> vertices{};  ///< One for each binding of the pipeline.
    const Buffer* indices = nullptr;       ///< Of 32 bits each.
    uint32_t first = 0;                    ///< The first vertex, where there are no indices.
    uint32_t count = 0;
    const Buffer* count_from = nullptr;  ///< Draws as many vertices as were last captured into it.
    uint32_t instances = 1;
    VkExtent2D workgroups{};  ///< For a mesh shader, in place of all the rest.
};

struct Attachment {
    const Image* image = nullptr;
    VkAttachmentLoadOp loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
    VkAttachmentLoadOp stencilLoadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
    VkClearValue clearValue{};
};

/// What OpenGL calls a framebuffer, with its clears.
struct Pass {
    std::vector<Attachment> attachments{};  ///< The colours in order, then depth.
    uint32_t viewMask = 0;                  ///< For multiview: the layers that each draw goes to.
};

/// Where a shader declares a resource.
struct Slot {
    uint32_t set = 0;
    uint32_t binding = 0;
    uint32_t element = 0;  ///< In an array.

    bool operator<(const Slot& other) const {
        return std::tie(set, binding, element) < std::tie(other.set, other.binding, other.element);
    }
};

/// An element of an array in a uniform block, where elements stand further apart than in C++.
template <typename Value, int Stride>
struct Padded {
    Value value;
    char padding[Stride - sizeof(Value)];
};
