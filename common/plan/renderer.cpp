#include "common/plan/renderer.hpp"

#include "common/base/letter_case.hpp"

namespace gsplay {

ImageLayout readback_layout(const TextureShape& shape) {
    ImageLayout layout{shape.width, shape.height * shape.layers, 4, ChannelType::f32};
    if (shape.format == Format::rgba8 || shape.format == Format::srgb8_alpha8) layout.type = ChannelType::u8;
    if (shape.format == Format::rgba32i) layout.type = ChannelType::i32;
    if (shape.format == Format::rgba32ui) layout.type = ChannelType::u32;
    if (shape.format == Format::r32f || is_depth(shape.format)) layout.channels = 1;
    return layout;
}

void report(const Refusal& refusal, Api api, Diagnostics& diagnostics) {
    Diagnostic diagnostic = refusal.diagnostic;
    diagnostic.reporter = name_of(api);
    diagnostics.add(std::move(diagnostic));
}

bool is_same_device(const DeviceInfo& gl, const DeviceInfo& vk) {
    if (gl.software || vk.software) return gl.software == vk.software;
    return gl.uuid && vk.uuid ? gl.uuid == vk.uuid : names_device(vk.name, gl.name);
}

bool names_device(std::string_view part, std::string_view name) {
    return lower_case(name).find(lower_case(part)) != std::string::npos;
}

}  // namespace gsplay
