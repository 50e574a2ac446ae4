// An OpenGL context comes with one GPU and all that it can do. Vulkan lists the GPUs, and leaves the program
// to choose one, to switch on each feature and extension, and to ask for the queues that take its commands.

#include "vk/device.hpp"
#include "common/base/system.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace gsplay::vulkan {
namespace {

struct Candidate {
    vk::raii::PhysicalDevice physical;
    DeviceInfo info;
    int speed = 0;
    VkDriverId driver{};
    std::optional<std::uint32_t> graphics_family{};
    std::optional<std::uint32_t> present_family{};
};

#define GSPLAY_VK_LIMIT(name) \
    { #name, limits.name }

std::map<std::string, std::int64_t> named_limits(const vk::PhysicalDeviceLimits& limits) {
    return {
        GSPLAY_VK_LIMIT(maxGeometryOutputVertices),
        GSPLAY_VK_LIMIT(maxGeometryTotalOutputComponents),
        GSPLAY_VK_LIMIT(maxGeometryInputComponents),
        GSPLAY_VK_LIMIT(maxGeometryOutputComponents),
        GSPLAY_VK_LIMIT(maxGeometryShaderInvocations),
        GSPLAY_VK_LIMIT(maxVertexInputAttributes),
        GSPLAY_VK_LIMIT(maxVertexOutputComponents),
        GSPLAY_VK_LIMIT(maxFragmentInputComponents),
        GSPLAY_VK_LIMIT(maxClipDistances),
        GSPLAY_VK_LIMIT(maxColorAttachments),
        GSPLAY_VK_LIMIT(maxFramebufferLayers),
        GSPLAY_VK_LIMIT(maxImageDimension2D),
        GSPLAY_VK_LIMIT(maxImageDimension3D),
        GSPLAY_VK_LIMIT(maxImageDimensionCube),
        GSPLAY_VK_LIMIT(maxImageArrayLayers),
        GSPLAY_VK_LIMIT(maxUniformBufferRange),
        GSPLAY_VK_LIMIT(maxTessellationPatchSize),
    };
}

Candidate describe_candidate(vk::raii::PhysicalDevice physical, vk::SurfaceKHR surface) {
    const vk::PhysicalDeviceProperties properties = physical.getProperties();
    Candidate candidate{std::move(physical), {.name = properties.deviceName.data()}};
    DeviceInfo& info = candidate.info;
    info.version = static_cast<int>(VK_API_VERSION_MAJOR(properties.apiVersion) * 10 +
                                    VK_API_VERSION_MINOR(properties.apiVersion));
    info.software = properties.deviceType == vk::PhysicalDeviceType::eCpu;
    info.limits = named_limits(properties.limits);
    candidate.speed = properties.deviceType == vk::PhysicalDeviceType::eDiscreteGpu ? 2
                      : info.software                                               ? 0
                                                                                    : 1;
    if (info.version < 12) return candidate;

    const auto chain =
        candidate.physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceIDProperties,
                                          vk::PhysicalDeviceDriverProperties>();
    const auto& driver = chain.get<vk::PhysicalDeviceDriverProperties>();
    info.driver = fmt::format("{} {}", driver.driverName.data(), driver.driverInfo.data());
    candidate.driver = static_cast<VkDriverId>(driver.driverID);
    info.uuid = chain.get<vk::PhysicalDeviceIDProperties>().deviceUUID;
    for (const vk::ExtensionProperties& extension : candidate.physical.enumerateDeviceExtensionProperties())
        info.extensions.emplace_back(extension.extensionName.data());

    const bool has_swapchains = std::ranges::count(info.extensions, VK_KHR_SWAPCHAIN_EXTENSION_NAME) > 0;
    // One family that does both spares the swapchain's images a change of owner.
    const std::vector<vk::QueueFamilyProperties> families = candidate.physical.getQueueFamilyProperties();
    for (std::uint32_t family = 0; family < families.size(); ++family) {
        constexpr vk::QueueFlags wanted = vk::QueueFlagBits::eGraphics | vk::QueueFlagBits::eCompute;
        const bool draws = (families[family].queueFlags & wanted) == wanted;
        const bool presents =
            surface ? has_swapchains && candidate.physical.getSurfaceSupportKHR(family, surface) == VK_TRUE
                    : draws;
        if (draws && (presents || !candidate.graphics_family)) candidate.graphics_family = family;
        if (presents && (draws || !candidate.present_family)) candidate.present_family = family;
        if (draws && presents) break;
    }
    return candidate;
}

/// Empty for a device that will do.
std::string why_unusable(const Candidate& candidate, const DeviceOptions& options) {
    if (!names_device(options.name, candidate.info.name))
        return fmt::format("is not named '{}'", options.name);
    if (options.software && !candidate.info.software) return "is not a software device";
    if (candidate.info.version < 12) return "is older than Vulkan 1.2";

    if (!candidate.graphics_family) return "has no graphics queue";
    return candidate.present_family ? "" : "cannot present to this window";
}

Candidate choose_device(const Instance& instance, const DeviceOptions& options,
                        const FindOpenGlDevice& find_opengl, vk::SurfaceKHR surface) {
    std::vector<Candidate> fit;
    std::vector<std::string> reasons;
    try {
        for (vk::raii::PhysicalDevice& physical : instance.handle().enumeratePhysicalDevices()) {
            Candidate candidate = describe_candidate(std::move(physical), surface);
            const std::string reason = why_unusable(candidate, options);
            if (reason.empty())
                fit.push_back(std::move(candidate));
            else
                reasons.push_back(candidate.info.name + " " + reason);
        }
    } catch (const vk::InitializationFailedError&) {
        reasons.emplace_back("no driver found a device");
    }
    if (fit.empty())
        throw MachineError(
            fmt::format("no Vulkan device will do: {}. {}",
                        reasons.empty() ? "there is none" : fmt::to_string(fmt::join(reasons, "; ")),
                        system::how_to_get(options.software ? system::Need::software_drivers
                                                            : system::Need::vulkan_driver)));

    const std::optional<DeviceInfo> other = fit.size() > 1 && find_opengl ? find_opengl() : std::nullopt;
    return std::move(*std::ranges::max_element(fit, {}, [&](const Candidate& candidate) {
        return std::pair(other && is_same_device(*other, candidate.info), candidate.speed);
    }));
}

/// The features that a device offers, chained so that the same structures switch them on.
struct FeatureChain {
    explicit FeatureChain(const Candidate& candidate) {
        const auto link = [&](auto& features, const char* extension) {
            if (std::ranges::find(candidate.info.extensions, extension) == candidate.info.extensions.end())
                return;
            extensions.push_back(extension);
            features.pNext = std::exchange(head.pNext, &features);
        };
        head.pNext = &draw_parameters;
        draw_parameters.pNext = &block_layout;
        block_layout.pNext = &multiview;
        link(depth_clip, VK_EXT_DEPTH_CLIP_CONTROL_EXTENSION_NAME);
        link(provoking, VK_EXT_PROVOKING_VERTEX_EXTENSION_NAME);
        link(lines, VK_EXT_LINE_RASTERIZATION_EXTENSION_NAME);
        link(feedback, VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME);
        link(mesh, VK_EXT_MESH_SHADER_EXTENSION_NAME);
        link(borders, VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME);
        link(border_swizzle, VK_EXT_BORDER_COLOR_SWIZZLE_EXTENSION_NAME);
        link(seams, VK_EXT_NON_SEAMLESS_CUBE_MAP_EXTENSION_NAME);
        link(subset, VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME);
        // What GLSL's extensions become. Most have no features of their own.
        link(clock, VK_KHR_SHADER_CLOCK_EXTENSION_NAME);
        link(demote, VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME);
        for (const char* extension :
             {VK_EXT_SHADER_VIEWPORT_INDEX_LAYER_EXTENSION_NAME, VK_EXT_SHADER_STENCIL_EXPORT_EXTENSION_NAME,
              VK_EXT_SHADER_SUBGROUP_BALLOT_EXTENSION_NAME, VK_EXT_SHADER_SUBGROUP_VOTE_EXTENSION_NAME,
              VK_EXT_POST_DEPTH_COVERAGE_EXTENSION_NAME})
            if (std::ranges::count(candidate.info.extensions, extension) > 0) extensions.push_back(extension);
        candidate.physical.getDispatcher()->vkGetPhysicalDeviceFeatures2(
            *candidate.physical, reinterpret_cast<VkPhysicalDeviceFeatures2*>(&head));
        if (!feedback.transformFeedback) provoking.transformFeedbackPreservesProvokingVertex = VK_FALSE;
        mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT{.pNext = mesh.pNext, .meshShader = mesh.meshShader};
    }

    std::vector<const char*> extensions;
    vk::PhysicalDeviceFeatures2 head;
    vk::PhysicalDeviceShaderDrawParametersFeatures draw_parameters;
    vk::PhysicalDeviceUniformBufferStandardLayoutFeatures block_layout;
    vk::PhysicalDeviceMultiviewFeatures multiview;
    vk::PhysicalDeviceDepthClipControlFeaturesEXT depth_clip;
    vk::PhysicalDeviceProvokingVertexFeaturesEXT provoking;
    vk::PhysicalDeviceLineRasterizationFeaturesEXT lines;
    vk::PhysicalDeviceTransformFeedbackFeaturesEXT feedback;
    vk::PhysicalDeviceMeshShaderFeaturesEXT mesh;
    vk::PhysicalDeviceCustomBorderColorFeaturesEXT borders;
    vk::PhysicalDeviceBorderColorSwizzleFeaturesEXT border_swizzle;
    vk::PhysicalDeviceNonSeamlessCubeMapFeaturesEXT seams;
    vk::PhysicalDevicePortabilitySubsetFeaturesKHR subset;
    vk::PhysicalDeviceShaderClockFeaturesKHR clock;
    vk::PhysicalDeviceShaderDemoteToHelperInvocationFeaturesEXT demote;
};

Portability portability_of(const vk::PhysicalDevicePortabilitySubsetFeaturesKHR& subset) {
    return {.triangle_fans = subset.triangleFans == VK_TRUE,
            .point_polygons = subset.pointPolygons == VK_TRUE,
            .separate_stencil_masks = subset.separateStencilMaskRef == VK_TRUE,
            .attributes_beyond_stride = subset.vertexAttributeAccessBeyondStride == VK_TRUE,
            .comparison_samplers = subset.mutableComparisonSamplers == VK_TRUE,
            .interpolation_functions = subset.shaderSampleRateInterpolationFunctions == VK_TRUE,
            .tessellated_lines_and_points = subset.tessellationIsolines && subset.tessellationPointMode,
            .swizzles = subset.imageViewFormatSwizzle == VK_TRUE,
            .lod_bias = subset.samplerMipLodBias == VK_TRUE};
}

bool is_full_depth_format(const vk::raii::PhysicalDevice& physical, vk::Format format) {
    constexpr vk::FormatFeatureFlags uses =
        vk::FormatFeatureFlagBits::eDepthStencilAttachment | vk::FormatFeatureFlagBits::eSampledImage;
    return (physical.getFormatProperties(format).optimalTilingFeatures & uses) == uses;
}

glsl::MeshLimits mesh_limits_of(const vk::raii::PhysicalDevice& physical) {
    const auto mesh =
        physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceMeshShaderPropertiesEXT>()
            .get<vk::PhysicalDeviceMeshShaderPropertiesEXT>();
    return {.vertices = mesh.maxMeshOutputVertices,
            .primitives = mesh.maxMeshOutputPrimitives,
            .output_bytes = mesh.maxMeshOutputMemorySize,
            .granularity =
                std::max({mesh.meshOutputPerVertexGranularity, mesh.meshOutputPerPrimitiveGranularity, 1U})};
}

}  // namespace

Device::Device(Instance& instance, const DeviceOptions& options, const FindOpenGlDevice& find_opengl,
               vk::SurfaceKHR surface)
    : instance(instance) {
    Candidate chosen = choose_device(instance, options, find_opengl, surface);
    FeatureChain chain(chosen);
    if (options.for_timing) chain.head.features.robustBufferAccess = VK_FALSE;
    if (surface) chain.extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    physical = std::move(chosen.physical);
    info = std::move(chosen.info);
    limits = physical.getProperties().limits;
    graphics_family = chosen.graphics_family.value();
    present_family = chosen.present_family.value();
    features = {
        .core = chain.head.features,
        .extensions = {chain.extensions.begin(), chain.extensions.end()},
        .depth_clip_control = chain.depth_clip.depthClipControl == VK_TRUE,
        .provoking_vertex_last = chain.provoking.provokingVertexLast == VK_TRUE,
        .bresenham_lines = chain.lines.bresenhamLines == VK_TRUE,
        .rectangular_lines = chain.lines.rectangularLines == VK_TRUE,
        .transform_feedback = chain.feedback.transformFeedback == VK_TRUE,
        .draw_parameters = chain.draw_parameters.shaderDrawParameters == VK_TRUE,
        .depth24 = is_full_depth_format(physical, vk::Format::eD24UnormS8Uint) &&
                   is_full_depth_format(physical, vk::Format::eX8D24UnormPack32),
        .custom_borders = chain.borders.customBorderColors == VK_TRUE,
        .swizzled_borders = chain.border_swizzle.borderColorSwizzle == VK_TRUE,
        .cubes_with_seams = chain.seams.nonSeamlessCubeMap == VK_TRUE,
        .most_lod_bias = limits.maxSamplerLodBias,
        .most_anisotropy = limits.maxSamplerAnisotropy,
        .multiview = chain.multiview,
        .most_views =
            physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceMultiviewProperties>()
                .get<vk::PhysicalDeviceMultiviewProperties>()
                .maxMultiviewViewCount,
        .timestamp_bits = physical.getQueueFamilyProperties()[graphics_family].timestampValidBits,
        .driver = chosen.driver,
        .arithmetic = arithmetic_of(info.driver)};
    for (const Workaround& each : workarounds_for(features.driver)) features.workarounds.*each.pass = true;
    if (features.extensions.contains(VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME))
        features.portable = portability_of(chain.subset);
    if (chain.mesh.meshShader) features.mesh_shaders = mesh_limits_of(physical);
    // Of the routes with no geometry stage, only `compute` runs every shader.
    if (features.core.geometryShader) info.routes.push_back(Via::geometry);
    info.routes.insert(info.routes.end(), {Via::compute, Via::vertex});
    if (features.mesh_shaders) info.routes.push_back(Via::mesh);
    features.best_route = info.routes.front();
    if (features.transform_feedback) {
        const auto feedback = physical
                                  .getProperties2<vk::PhysicalDeviceProperties2,
                                                  vk::PhysicalDeviceTransformFeedbackPropertiesEXT>()
                                  .get<vk::PhysicalDeviceTransformFeedbackPropertiesEXT>();
        features.transform_feedback_draw = feedback.transformFeedbackDraw == VK_TRUE;
        info.limits["maxTransformFeedbackBufferDataStride"] = feedback.maxTransformFeedbackBufferDataStride;
        info.limits["maxTransformFeedbackBufferSize"] = static_cast<std::int64_t>(
            std::min<vk::DeviceSize>(feedback.maxTransformFeedbackBufferSize, INT64_MAX));
    }

    const float priority = 1;
    std::vector<vk::DeviceQueueCreateInfo> queues;
    for (const std::uint32_t family : std::set{graphics_family, present_family})
        queues.push_back({.queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &priority});
    try {
        handle = physical.createDevice(
            vk::DeviceCreateInfo{.pNext = &chain.head}.setQueueCreateInfos(queues).setPEnabledExtensionNames(
                chain.extensions));
    } catch (const vk::SystemError& error) {
        throw MachineError(fmt::format("the Vulkan device {} does not open: {}", info.name, error.what()));
    }
    graphics_queue = handle.getQueue(graphics_family, 0);
    present_queue = handle.getQueue(present_family, 0);
}

void Device::require(vk::Format format, vk::FormatFeatureFlagBits feature, const std::string& verb,
                     const std::string& remedy) const {
    if (!(physical.getFormatProperties(format).optimalTilingFeatures & feature))
        refuse(device_lacks, {}, "the Vulkan device cannot " + verb + " " + vk::to_string(format), remedy);
}

void Device::submit(const vk::SubmitInfo& submission, vk::Fence fence) {
    const std::lock_guard lock(queue_mutex);
    graphics_queue.submit(submission, fence);
}

}  // namespace gsplay::vulkan
