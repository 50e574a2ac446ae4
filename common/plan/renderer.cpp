#include "common/plan/renderer.hpp"

#include "common/base/letter_case.hpp"

namespace gsplay {

ImageLayout readback_layout(const TextureShape& shape) {
    const FormatInfo& format = info(shape.format);
    ImageLayout layout{shape.width, shape.height * shape.layers, 4, ChannelType::f32};
    if (format.packing == Packing::plain && (format.encoding == Encoding::unorm || is_srgb(shape.format)))
        layout.type = format.bits[0] == 8 ? ChannelType::u8 : ChannelType::u16;
    if (format.encoding == Encoding::sint) layout.type = ChannelType::i32;
    if (format.encoding == Encoding::uint) layout.type = ChannelType::u32;
    if (shape.format == Format::r32f || is_depth(shape.format)) layout.channels = 1;
    return layout;
}

const void* readback_pixels(const TextureShape& shape, Format stored, const void* texels, Image& room) {
    const ImageLayout layout = readback_layout(shape);
    const FormatInfo& format = info(stored);
    if (format.packing == Packing::plain && format.channels() == layout.channels &&
        layout.pixel_bytes() == texel_bytes(stored))
        return texels;
    if (room.bytes.empty()) room = Image(layout);
    const auto* from = static_cast<const std::uint8_t*>(texels);
    const std::size_t step = layout.pixel_bytes();
    const Format wide = layout.type == ChannelType::u8    ? Format::rgba8
                        : layout.type == ChannelType::u16 ? Format::rgba16
                        : layout.type == ChannelType::i32 ? Format::rgba32i
                        : layout.type == ChannelType::u32 ? Format::rgba32ui
                        : layout.channels == 1            ? Format::r32f
                                                          : Format::rgba32f;
    // Neighbours are often equal.
    for (std::size_t at = 0; at < room.bytes.size(); at += step, from += format.bytes) {
        std::uint8_t* const to = room.bytes.data() + at;
        if (at > 0 && std::memcmp(from, from - format.bytes, format.bytes) == 0)
            std::memcpy(to, to - step, step);
        else
            store_texel(wide, load_texel(without_srgb(stored), from), to);
    }
    return room.bytes.data();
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
