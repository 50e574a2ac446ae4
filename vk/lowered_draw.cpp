// OpenGL 3.3 always has a geometry stage, and Vulkan need not. Shaders that stand in for it read their own
// vertices from storage buffers, and are started by a draw that only counts: of vertices, or of workgroups.

#include "vk/lowered_draw.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/plan/primitives.hpp"
#include "vk/descriptors.hpp"

namespace gsplay::vulkan {
namespace {

// What every device allows.
constexpr vk::DeviceSize sure_storage_bytes = vk::DeviceSize{1} << 27;
constexpr std::uint32_t sure_mesh_workgroups = 65535;

/// The vertex route repeats its pattern so far in one instance, since GPUs start small instances slowly.
constexpr std::uint32_t indices_per_instance = 65536;

constexpr vk::DeviceSize first_list_byte = 4 * vk::DeviceSize{glsl::first_sum_word + glsl::most_workgroups};

constexpr std::uint32_t divided_up(std::uint32_t count, std::uint32_t size) {
    return (count + size - 1) / size;
}

}  // namespace

void RouteBuffers::reserve(vk::DeviceSize vertex_bytes, vk::DeviceSize list_bytes) {
    vertices.size = std::max(vertices.size, vertex_bytes);
    lists.size = std::max(lists.size, list_bytes);
}

void RouteBuffers::build() {
    using enum vk::BufferUsageFlagBits;
    if (lists.size == 0) return;
    vertices = Buffer(device_, vertices.size, eStorageBuffer, Access::device);
    lists = Buffer(device_, lists.size, eStorageBuffer | eIndexBuffer | eIndirectBuffer | eTransferDst,
                   Access::device);
}

vk::DescriptorSet RouteBuffers::set_of(vk::DescriptorSetLayout layout, const Choice& buffers) {
    if (const auto known = sets_.find({layout, buffers}); known != sets_.end()) return known->second.second;
    const vk::DescriptorPoolSize size{.type = vk::DescriptorType::eStorageBuffer,
                                      .descriptorCount = glsl::route_buffer_count};
    vk::raii::DescriptorPool pool =
        device_.handle.createDescriptorPool(vk::DescriptorPoolCreateInfo{.maxSets = 1}.setPoolSizes(size));
    const vk::DescriptorSet set = allocate_sets(device_, *pool, {layout}).front();
    for (std::uint32_t binding = 0; binding < buffers.size(); ++binding) {
        if (buffers[binding] == nullptr) continue;
        const vk::DescriptorBufferInfo whole{.buffer = *buffers[binding]->handle, .range = VK_WHOLE_SIZE};
        device_.handle.updateDescriptorSets(
            vk::WriteDescriptorSet{.dstSet = set, .dstBinding = binding, .descriptorType = size.type}
                .setBufferInfo(whole),
            {});
    }
    sets_.try_emplace({layout, buffers}, std::move(pool), set);
    return set;
}

LoweredDraw::LoweredDraw(Device& device, const Route& route, bool rasterised, const Pipeline& pipeline,
                         VertexStore& store, BufferCache& cache, RouteBuffers& buffers,
                         std::vector<Feedback>& feedback)
    : one_layer_at_a_time(route.lowered->one_layer_at_a_time),
      rasterises(rasterised),
      via_(route.via),
      lowered_(route.lowered),
      pipeline_(pipeline),
      buffers_(buffers) {
    const DrawCall& call = route.call;
    if (call.indices) indices_ = store.place(device, call.indices, cache);
    if (call.count_from) read_ = &feedback[*call.count_from];
    if (call.capture) capture_ = &feedback[*call.capture];
    for (const AttributeBinding& attribute : route.attributes) {
        if (attribute.feedback)
            read_ = &feedback[*attribute.feedback];
        else
            attributes_ = store.place(device, attribute.words, cache);
        starts_.push_back(u32(attribute.offset + (attribute.feedback ? 0 : attributes_.offset / 4)));
    }
    starts_.resize(std::max<std::size_t>(starts_.size(), 1));
    constants_ = {.primitives = call.count / vertices_of(assembled_primitive(call.topology)),
                  .first = call.indices ? u32(indices_.offset / 4) : call.first,
                  .read_counter = read_ != nullptr ? u32(read_->counter_offset / 4) : 0,
                  .capture_counter = capture_ != nullptr ? u32(capture_->counter_offset / 4) : 0};

    const std::uint64_t runs = std::uint64_t{constants_.primitives} * call.instances * lowered_->invocations;
    if (runs > INT32_MAX)
        refuse(device_lacks, {},
               fmt::format("the {} route cannot run a geometry shader {} times in one draw", name_of(via_),
                           runs));
    runs_ = runs_per_batch_ = u32(runs);
    if (via_ == Via::vertex) plan_instances(device, store, cache);
    if (via_ == Via::compute) plan_batches();
    if (via_ == Via::mesh) runs_per_batch_ = sure_mesh_workgroups * lowered_->runs_per_mesh;
}

void LoweredDraw::plan_instances(Device& device, VertexStore& store, BufferCache& cache) {
    const std::vector<std::uint32_t>& pattern = lowered_->pattern;
    if (pattern.empty()) runs_ = 0;
    if (runs_ == 0) return;
    const std::uint32_t instances = divided_up(runs_, divided_up(indices_per_instance, u32(pattern.size())));
    constants_.runs_per_instance = divided_up(runs_, instances);
    auto repeated = std::make_shared<std::vector<std::uint32_t>>();
    for (std::uint32_t run = 0; run < constants_.runs_per_instance; ++run)
        for (const std::uint32_t index : pattern)
            repeated->push_back(run * lowered_->vertices_per_run + index);
    pattern_ = store.place(device, repeated, cache);
}

/// A batch has room for all that its runs may emit, so memory does not grow with the draw.
void LoweredDraw::plan_batches() {
    const glsl::Strips& strips = lowered_->strips;
    const vk::DeviceSize vertex_bytes =
        vk::DeviceSize{std::max(strips.vertices, 1U)} * lowered_->vertex_bytes;
    const vk::DeviceSize list_bytes =
        4 * (1 + vk::DeviceSize{std::max(strips.primitives(), 1U)} * (1 + strips.corners));
    const auto room = std::min<vk::DeviceSize>({sure_storage_bytes / vertex_bytes,
                                                (sure_storage_bytes - first_list_byte) / list_bytes,
                                                glsl::most_workgroups * glsl::runs_in_workgroup});
    const std::uint32_t runs = std::max(runs_, 1U);
    runs_per_batch_ = divided_up(runs, divided_up(runs, u32(room)));
    buffers_.reserve(runs_per_batch_ * vertex_bytes, first_list_byte + runs_per_batch_ * list_bytes);
}

std::uint32_t LoweredDraw::batches() const {
    return runs_ == 0 ? 0 : divided_up(runs_, runs_per_batch_);
}

RouteBuffers::Choice LoweredDraw::buffers_in_use() const {
    return {indices_.buffer,
            attributes_.buffer,
            read_ != nullptr ? &read_->front() : nullptr,
            capture_ != nullptr ? &capture_->back() : nullptr,
            computes() ? &buffers_.vertices : nullptr,
            computes() ? &buffers_.lists : nullptr};
}

void LoweredDraw::check_ranges(const vk::PhysicalDeviceLimits& limits) const {
    for (const Buffer* buffer : buffers_in_use())
        if (buffer != nullptr && buffer->size > limits.maxStorageBufferRange)
            refuse(device_lacks, {},
                   fmt::format(
                       "the {} route reads a draw's {} bytes of vertices as one buffer, and the device's "
                       "maxStorageBufferRange is {}",
                       name_of(via_), buffer->size, limits.maxStorageBufferRange));
}

std::uint32_t LoweredDraw::bind(const vk::raii::CommandBuffer& commands, vk::PipelineBindPoint point,
                                std::uint32_t batch, std::uint32_t layer) const {
    glsl::Batch constants = constants_;
    constants.first_run = batch * runs_per_batch_;
    constants.runs = std::min(runs_per_batch_, runs_ - constants.first_run);
    constants.layer = layer;
    commands.pushConstants<glsl::Batch>(*pipeline_.layout, pipeline_.stages, 0, constants);
    commands.pushConstants<std::uint32_t>(*pipeline_.layout, pipeline_.stages, sizeof constants, starts_);
    commands.bindDescriptorSets(point, *pipeline_.layout, lowered_->set,
                                buffers_.set_of(*pipeline_.route_set_layout, buffers_in_use()), {});
    return constants.runs;
}

void LoweredDraw::compute(const vk::raii::CommandBuffer& commands, std::uint32_t batch) const {
    const std::uint32_t workgroups =
        divided_up(bind(commands, vk::PipelineBindPoint::eCompute, batch, 0), glsl::runs_in_workgroup);
    full_barrier(commands);
    commands.fillBuffer(*buffers_.lists.handle, 4 * glsl::first_sum_word, 4 * vk::DeviceSize{workgroups}, 0);
    for (const vk::raii::Pipeline& kernel : pipeline_.kernels) {
        full_barrier(commands);
        commands.bindPipeline(vk::PipelineBindPoint::eCompute, *kernel);
        commands.dispatch(workgroups, 1, 1);
    }
    full_barrier(commands);
}

void LoweredDraw::draw(const vk::raii::CommandBuffer& commands, std::uint32_t batch,
                       std::uint32_t layer) const {
    const std::uint32_t runs = bind(commands, vk::PipelineBindPoint::eGraphics, batch, layer);
    if (via_ == Via::mesh) {
        commands.drawMeshTasksEXT(divided_up(runs, lowered_->runs_per_mesh), 1, 1);
    } else if (via_ == Via::vertex) {
        commands.bindIndexBuffer(*pattern_.buffer->handle, pattern_.offset, vk::IndexType::eUint32);
        commands.drawIndexed(constants_.runs_per_instance * u32(lowered_->pattern.size()),
                             divided_up(runs, constants_.runs_per_instance), 0, 0, 0);
    } else if (lowered_->picks_primitives()) {
        commands.drawIndirect(*buffers_.lists.handle, 0, 1, 0);
    } else {
        commands.bindIndexBuffer(*buffers_.lists.handle, 0, vk::IndexType::eUint32);
        commands.drawIndexedIndirect(*buffers_.lists.handle, 0, 1, 0);
    }
}

}  // namespace gsplay::vulkan
