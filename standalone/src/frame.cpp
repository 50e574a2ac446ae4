#include "frame.hpp"

#include <algorithm>
#include <cstring>

namespace {

Owned<VkDescriptorPool> make_pool(const Device& device) {
    std::vector<VkDescriptorPoolSize> sizes;
    for (const VkDescriptorType type :
         {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
          VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
          VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER})
        sizes.push_back({type, 1024});
    return device.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                       {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                        .maxSets = 256,
                        .poolSizeCount = uint32_t(sizes.size()),
                        .pPoolSizes = sizes.data()});
}

}  // namespace

Frame::Frame(const Device& device)
    : commands(device),
      acquired(device.make(vkCreateSemaphore, vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO})),
      device_(device) {}

VkCommandBuffer Frame::begin() {
    VkCommandBuffer buffer = commands.begin();
    for (VkDescriptorPool pool : pools_) vkResetDescriptorPool(device_.handle, pool, 0);
    uniforms_in_use_ = pool_in_use_ = offset_ = 0;
    return buffer;
}

VkDescriptorBufferInfo Frame::store(std::span<const std::byte> block) {
    const auto round_up = [](VkDeviceSize size, VkDeviceSize step) {
        return (size + step - 1) / step * step;
    };
    // A block ends with a whole row of four components.
    const VkDeviceSize size = round_up(block.size(), 16);
    offset_ = round_up(offset_, device_.properties.limits.minUniformBufferOffsetAlignment);
    while (uniforms_in_use_ < uniforms_.size() && offset_ + size > uniforms_[uniforms_in_use_].size) {
        ++uniforms_in_use_;
        offset_ = 0;
    }
    if (uniforms_in_use_ == uniforms_.size())
        uniforms_.emplace_back(device_, std::max<VkDeviceSize>(size, 1 << 18),
                               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, host_memory);
    const DeviceBuffer& buffer = uniforms_[uniforms_in_use_];
    std::memcpy(buffer.mapped + offset_, block.data(), block.size());
    return {buffer.handle, std::exchange(offset_, offset_ + size), size};
}

VkDescriptorSet Frame::allocate(VkDescriptorSetLayout layout) {
    for (;; ++pool_in_use_) {
        const bool is_new = pool_in_use_ == pools_.size();
        if (is_new) pools_.push_back(make_pool(device_));
        const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               .descriptorPool = pools_[pool_in_use_],
                                               .descriptorSetCount = 1,
                                               .pSetLayouts = &layout};
        VkDescriptorSet set = VK_NULL_HANDLE;
        const VkResult result = vkAllocateDescriptorSets(device_.handle, &info, &set);
        if (result == VK_SUCCESS) return set;
        if (is_new) check(result, "allocating a descriptor set");
    }
}
