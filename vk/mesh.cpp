#include "vk/mesh.hpp"

#include <algorithm>
#include <cstring>

#include "common/plan/primitives.hpp"

namespace gsplay::vulkan {
namespace {

using Usage = vk::BufferUsageFlagBits;

constexpr std::uint32_t word_bytes = sizeof(std::uint32_t);
constexpr vk::BufferUsageFlags vertex_usage = Usage::eVertexBuffer | Usage::eIndexBuffer;
constexpr std::size_t most_shared_words = 16384;

vk::Format attribute_format(const ValueType& type) {
    using enum vk::Format;
    constexpr std::array reals{eR32Sfloat, eR32G32Sfloat, eR32G32B32Sfloat, eR32G32B32A32Sfloat};
    constexpr std::array integers{eR32Sint, eR32G32Sint, eR32G32B32Sint, eR32G32B32A32Sint};
    constexpr std::array naturals{eR32Uint, eR32G32Uint, eR32G32B32Uint, eR32G32B32A32Uint};
    return (type.scalar == Scalar::real      ? reals
            : type.scalar == Scalar::integer ? integers
                                             : naturals)
        .at(type.rows - 1);
}

/// What OpenGL gives an input that nothing feeds: zeros, which both APIs complete to (0, 0, 0, 1).
AttributeBinding unfed_input(const glsl::LocationLayout& input) {
    ValueType type = input.type;
    type.rows = 1;
    return {input.name, type, std::make_shared<std::vector<std::uint32_t>>(type.words())};
}

}  // namespace

Feedback::Feedback(Device& device, const FeedbackBuffer& description)
    : device_(&device), stride_(description.stride * word_bytes) {
    if (!device.features.transform_feedback)
        refuse(device_lacks, {}, "the Vulkan device cannot capture vertices (VK_EXT_transform_feedback)");
    if (stride_ > device.info.limits.at("maxTransformFeedbackBufferDataStride"))
        refuse(device_lacks, {},
               "a captured vertex is larger than the Vulkan device's maxTransformFeedbackBufferDataStride");
    // OpenGL's usual limit, past which lavapipe 22 writes outside its memory.
    constexpr int most_components = 64;
    if (description.stride > most_components)
        refuse("past-limit", {},
               "a vertex of the buffer '" + description.name + "' has more than 64 components");
    const vk::BufferUsageFlags copied = Usage::eTransferSrc | Usage::eTransferDst;
    const vk::DeviceSize bytes = description.capacity * stride_;
    if (bytes > static_cast<vk::DeviceSize>(device.info.limits.at("maxTransformFeedbackBufferSize")))
        refuse(device_lacks, {},
               "the buffer '" + description.name +
                   "' is past the Vulkan device's maxTransformFeedbackBufferSize");
    for (Buffer& half : halves_)
        half = Buffer(device, bytes, copied | Usage::eVertexBuffer | Usage::eTransformFeedbackBufferEXT,
                      Access::device);
    for (Buffer& counter : counters_)
        counter = Buffer(device, word_bytes,
                         copied | Usage::eIndirectBuffer | Usage::eTransformFeedbackCounterBufferEXT,
                         Access::device);
    if (description.initial) {
        const auto initial = std::as_bytes(std::span(*description.initial));
        initial_ =
            upload(device, initial.first(std::min<std::size_t>(initial.size(), bytes)), Usage::eTransferSrc);
    }
}

void Feedback::rewind(const vk::raii::CommandBuffer& commands) {
    if (initial_.size > 0)
        commands.copyBuffer(*initial_.handle, front(), vk::BufferCopy(0, 0, initial_.size));
    commands.fillBuffer(*counters_.at(front_).handle, 0, word_bytes,
                        static_cast<std::uint32_t>(initial_.size));
}

void Feedback::begin(const vk::raii::CommandBuffer& commands) const {
    const Buffer& back = halves_.at(1 - front_);
    commands.bindTransformFeedbackBuffersEXT(0, *back.handle, vk::DeviceSize{0}, back.size);
    commands.beginTransformFeedbackEXT(0, {}, {});
}

void Feedback::end(const vk::raii::CommandBuffer& commands) {
    front_ = 1 - front_;
    commands.endTransformFeedbackEXT(0, *counters_.at(front_).handle, vk::DeviceSize{0});
}

void Feedback::draw(const vk::raii::CommandBuffer& commands, std::uint32_t instances) const {
    commands.drawIndirectByteCountEXT(instances, 0, *counters_.at(front_).handle, 0, 0, stride_);
}

std::vector<std::uint32_t> Feedback::read() const {
    const auto download = [&](vk::Buffer source, vk::DeviceSize bytes) {
        std::vector<std::uint32_t> words(bytes / word_bytes);
        if (words.empty()) return words;
        const Buffer copy(*device_, bytes, Usage::eTransferDst, Access::download);
        run_once(*device_, [&](const vk::raii::CommandBuffer& commands) {
            commands.copyBuffer(source, *copy.handle, vk::BufferCopy(0, 0, bytes));
        });
        std::memcpy(words.data(), copy.read(*device_), words.size() * word_bytes);
        return words;
    };
    const vk::DeviceSize written = download(*counters_.at(front_).handle, word_bytes).front();
    return download(front(), std::min(written, halves_.at(front_).size));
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

VertexInput::VertexInput(Device& device, const Draw& draw, const Words& list, const glsl::Compiled& program,
                         VertexStore& store, BufferCache& cache)
    : layout{list ? list_topology(draw.topology) : draw.topology, !list && draw.restart && draw.indices,
             draw.topology == Topology::patches ? draw.patch_vertices : 0},
      first_(draw.first),
      count_(list ? static_cast<std::uint32_t>(list->size()) : draw.count),
      instances_(draw.instances),
      count_from_(draw.count_from),
      capture_(draw.capture) {
    if (list || draw.indices) indices_ = store.place(device, list ? list : draw.indices, cache);
    const std::vector<AttributeBinding>& bound = draw.vulkan_bindings().attributes;
    for (const glsl::LocationLayout& input : program.inputs) {
        const auto found = std::ranges::find(bound, input.name, &AttributeBinding::name);
        const AttributeBinding binding = found != bound.end() ? *found : unfed_input(input);
        const ValueType& type = binding.type;
        if (type.scalar == Scalar::real64)
            refuse("unsupported", draw.where, "the input '" + binding.name + "' is a double",
                   "Make it a float.");

        // The input's offset goes to the attribute, so that the last vertex lies whole inside the buffer.
        const auto number = static_cast<std::uint32_t>(sources_.size());
        const std::uint32_t within = binding.stride > 0 ? binding.offset % binding.stride : 0;
        Source source{binding.feedback ? VertexStore::Place{} : store.place(device, binding.words, cache),
                      binding.feedback};
        source.place.offset += vk::DeviceSize{binding.offset - within} * word_bytes;
        sources_.push_back(source);
        layout.bindings.emplace_back(
            number, binding.stride * word_bytes,
            binding.per_instance ? vk::VertexInputRate::eInstance : vk::VertexInputRate::eVertex);
        for (int column = 0; column < type.columns * type.elements(); ++column)
            layout.attributes.emplace_back(input.location + column, number, attribute_format(type),
                                           (within + column * type.rows) * word_bytes);
    }
}

bool VertexInput::binds_like(const VertexInput& other) const {
    return sources_ == other.sources_ && indices_ == other.indices_ && !other.capture_;
}

void VertexInput::bind(const vk::raii::CommandBuffer& commands, const std::vector<Feedback>& feedback) const {
    std::uint32_t number = 0;
    for (const Source& source : sources_)
        commands.bindVertexBuffers(
            number++, source.feedback ? feedback[*source.feedback].front() : *source.place.buffer->handle,
            source.place.offset);
    if (indices_.buffer != nullptr)
        commands.bindIndexBuffer(*indices_.buffer->handle, indices_.offset, vk::IndexType::eUint32);
}

void VertexInput::draw(const vk::raii::CommandBuffer& commands, std::vector<Feedback>& feedback) const {
    if (capture_) feedback[*capture_].begin(commands);
    if (count_from_)
        feedback[*count_from_].draw(commands, instances_);
    else if (indices_.buffer != nullptr)
        commands.drawIndexed(count_, instances_, 0, 0, 0);
    else
        commands.draw(count_, instances_, first_, 0);
    if (capture_) feedback[*capture_].end(commands);
}

}  // namespace gsplay::vulkan
