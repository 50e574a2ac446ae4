// A vertex array object holds both buffers and formats. In Vulkan the formats are part of the pipeline, and
// only the buffers are bound here. Transform feedback is an extension, which keeps its count in a buffer of
// ours.

#include "vk/mesh.hpp"

#include <algorithm>
#include <cstring>

#include "vk/state.hpp"

namespace gsplay::vulkan {
namespace {

using Usage = vk::BufferUsageFlagBits;

constexpr std::uint32_t word_bytes = sizeof(std::uint32_t);
constexpr vk::BufferUsageFlags vertex_usage =
    Usage::eVertexBuffer | Usage::eIndexBuffer | Usage::eStorageBuffer;
constexpr std::size_t most_shared_words = 16384;

}  // namespace

Feedback::Feedback(Device& device, const FeedbackBuffer& description)
    : counter_offset(description.capacity * description.stride * word_bytes),
      device_(&device),
      stride_(description.stride * word_bytes) {
    // OpenGL's usual limit, past which lavapipe 22 writes outside its memory.
    constexpr int most_components = 64;
    if (description.stride > most_components)
        refuse("past-limit", {},
               "a vertex of the buffer '" + description.name + "' has more than 64 components");
    vk::BufferUsageFlags usage =
        vertex_usage | Usage::eTransferSrc | Usage::eTransferDst | Usage::eIndirectBuffer;
    if (device.features.transform_feedback) {
        usage |= Usage::eTransformFeedbackBufferEXT | Usage::eTransformFeedbackCounterBufferEXT;
        for (const auto& [bytes, limit] :
             {std::pair(vk::DeviceSize{stride_}, "maxTransformFeedbackBufferDataStride"),
              std::pair(counter_offset, "maxTransformFeedbackBufferSize")})
            if (bytes > static_cast<vk::DeviceSize>(device.info.limits.at(limit)))
                refuse(device_lacks, {},
                       "the buffer '" + description.name + "' is past the Vulkan device's " + limit);
    }
    for (Buffer& half : halves_) half = Buffer(device, counter_offset + word_bytes, usage, Access::device);
    if (description.initial) {
        const auto initial = std::as_bytes(std::span(*description.initial));
        initial_ = upload(device, initial.first(std::min<std::size_t>(initial.size(), counter_offset)),
                          Usage::eTransferSrc);
    }
}

void Feedback::rewind(const vk::raii::CommandBuffer& commands) {
    if (initial_.size > 0)
        commands.copyBuffer(*initial_.handle, *front().handle, vk::BufferCopy{.size = initial_.size});
    commands.fillBuffer(*front().handle, counter_offset, word_bytes, u32(initial_.size));
}

void Feedback::begin(const vk::raii::CommandBuffer& commands) const {
    commands.bindTransformFeedbackBuffersEXT(0, *back().handle, vk::DeviceSize{0}, counter_offset);
    commands.beginTransformFeedbackEXT(0, {}, {});
}

void Feedback::end(const vk::raii::CommandBuffer& commands) {
    commands.endTransformFeedbackEXT(0, *back().handle, counter_offset);
    swap();
}

void Feedback::empty_back(const vk::raii::CommandBuffer& commands) const {
    full_barrier(commands);
    commands.fillBuffer(*back().handle, counter_offset, word_bytes, 0);
    full_barrier(commands);
}

void Feedback::draw(const vk::raii::CommandBuffer& commands, std::uint32_t instances) const {
    commands.drawIndirectByteCountEXT(instances, 0, *front().handle, counter_offset, 0, stride_);
}

std::vector<std::uint32_t> Feedback::read() const {
    const auto download = [&](vk::DeviceSize offset, vk::DeviceSize bytes) {
        std::vector<std::uint32_t> words(bytes / word_bytes);
        if (words.empty()) return words;
        const Buffer copy(*device_, bytes, Usage::eTransferDst, Access::download);
        run_once(*device_, [&](const vk::raii::CommandBuffer& commands) {
            commands.copyBuffer(*front().handle, *copy.handle,
                                vk::BufferCopy{.srcOffset = offset, .size = bytes});
        });
        std::memcpy(words.data(), copy.read(*device_), words.size() * word_bytes);
        return words;
    };
    return download(0,
                    std::min<vk::DeviceSize>(download(counter_offset, word_bytes).front(), counter_offset));
}

VertexStore::Place VertexStore::place(Device& device, const Words& words, BufferCache& cache) {
    Place& place = places_[words];
    if (place.buffer != nullptr) return place;
    if (words->size() <= most_shared_words) {
        place = {&shared_, shared_words_.size() * word_bytes};
        shared_words_.insert(shared_words_.end(), words->begin(), words->end());
    } else {
        own_.push_back(cache.get(words, [&] {
            return std::make_shared<Buffer>(upload(device, std::as_bytes(std::span(*words)), vertex_usage));
        }));
        place = {own_.back().get(), 0};
    }
    return place;
}

void VertexStore::upload_shared(Device& device) {
    // An empty array at the end must still start inside the buffer.
    shared_words_.push_back(0);
    shared_ = upload(device, std::as_bytes(std::span(shared_words_)), vertex_usage);
    shared_words_ = {};
    places_.clear();
}

VertexInput::VertexInput(Device& device, const Route& route, VertexStore& store, BufferCache& cache)
    : call_(route.call) {
    if (call_.indices) indices_ = store.place(device, call_.indices, cache);
    for (const AttributeBinding& attribute : route.attributes) {
        Source& source = sources_.emplace_back(Source{.feedback = attribute.feedback});
        if (!attribute.feedback) source.place = store.place(device, attribute.words, cache);
        source.place.offset += vk::DeviceSize{word_bytes} * (attribute.offset - offset_in_vertex(attribute));
    }
}

bool VertexInput::binds_like(const VertexInput& other) const {
    return sources_ == other.sources_ && indices_ == other.indices_ && !other.call_.capture;
}

void VertexInput::bind(const vk::raii::CommandBuffer& commands, const std::vector<Feedback>& feedback) const {
    std::uint32_t number = 0;
    for (const Source& source : sources_)
        commands.bindVertexBuffers(
            number++,
            source.feedback ? *feedback[*source.feedback].front().handle : *source.place.buffer->handle,
            source.place.offset);
    if (indices_.buffer != nullptr)
        commands.bindIndexBuffer(*indices_.buffer->handle, indices_.offset, vk::IndexType::eUint32);
}

void VertexInput::draw(const vk::raii::CommandBuffer& commands, std::vector<Feedback>& feedback) const {
    if (call_.capture) feedback[*call_.capture].begin(commands);
    if (call_.count_from)
        feedback[*call_.count_from].draw(commands, call_.instances);
    else if (indices_.buffer != nullptr)
        commands.drawIndexed(call_.count, call_.instances, 0, 0, 0);
    else
        commands.draw(call_.count, call_.instances, call_.first, 0);
    if (call_.capture) feedback[*call_.capture].end(commands);
}

}  // namespace gsplay::vulkan
