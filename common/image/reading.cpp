#include "common/image/reading.hpp"

#include <fmt/core.h>
#include <stb_image.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "common/base/files.hpp"
#include "common/base/limits.hpp"
#include "common/image/pixels.hpp"
#include "common/image/png.hpp"

namespace gsplay {
namespace {

/// Feeds stb_image and notices when it wants more than there is. Left to itself it makes up the rest of most
/// formats, and two files that were cut short would match there.
struct PictureStream {
    std::string_view rest;
    const char* lookahead = nullptr;  ///< stb_image's own buffer, which it fills first and need not fill up.
    bool cut_short = false;

    static int read(void* user, char* to, int size) {
        auto& stream = *static_cast<PictureStream*>(user);
        if (stream.lookahead == nullptr) stream.lookahead = to;
        const auto count = static_cast<int>(stream.rest.copy(to, size));
        stream.rest.remove_prefix(count);
        if (count < size && (count == 0 || to != stream.lookahead)) stream.cut_short = true;
        return count;
    }
    static void skip(void* user, int count) {
        std::string_view& rest = static_cast<PictureStream*>(user)->rest;
        rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
    }
    static int at_end(void* user) { return static_cast<PictureStream*>(user)->rest.empty() ? 1 : 0; }
};

using StbPixels = std::unique_ptr<void, void (*)(void*)>;

StbPixels decode_with_stb(PictureStream& stream, ImageLayout& layout) {
    const stbi_io_callbacks io{PictureStream::read, PictureStream::skip, PictureStream::at_end};
    const auto load = [&](auto loader) {
        return StbPixels(loader(&io, &stream, &layout.width, &layout.height, &layout.channels, 0),
                         stbi_image_free);
    };
    if (layout.type == ChannelType::f32) return load(stbi_loadf_from_callbacks);
    if (layout.type == ChannelType::u16) return load(stbi_load_16_from_callbacks);
    return load(stbi_load_from_callbacks);
}

/// stb_image hands on the samples of a 16-bit PGM or PPM file as they are stored, high byte first.
void mend_netpbm_samples(std::string_view file, Image& picture) {
    if (picture.type != ChannelType::u16 || !file.starts_with('P')) return;
    for (std::size_t at = 0; at < picture.bytes.size(); at += 2) {
        const auto sample = static_cast<std::uint16_t>(picture.bytes[at] << 8 | picture.bytes[at + 1]);
        std::memcpy(&picture.bytes[at], &sample, sizeof sample);
    }
}

}  // namespace

Image read_picture(const std::filesystem::path& file) {
    return decode_picture(read_file(file, limits::image_file_bytes), {file});
}

Image decode_picture(std::string_view bytes, const Location& where) {
    if (bytes.starts_with(png_signature)) return decode_png(bytes, where);
    if (bytes.empty()) refuse("bad-image", where, "the file is empty");

    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto size = static_cast<int>(bytes.size());
    ImageLayout layout;
    if (stbi_info_from_memory(data, size, &layout.width, &layout.height, &layout.channels) == 0)
        refuse("bad-image", where,
               "this is not a picture, or its header is damaged or gives too large a size",
               "PNG, JPEG, BMP, TGA, GIF, PSD, HDR, PIC, PGM and PPM files can be read.");
    // A BMP file that is stored top row first gives a negative height.
    check_picture_size(layout.width, std::abs(std::int64_t{layout.height}), where);
    if (stbi_is_16_bit_from_memory(data, size) != 0) layout.type = ChannelType::u16;
    if (stbi_is_hdr_from_memory(data, size) != 0) layout.type = ChannelType::f32;

    PictureStream stream{bytes};
    const StbPixels pixels = decode_with_stb(stream, layout);
    if (stream.cut_short) refuse("bad-image", where, "the file ends before its picture does");
    if (!pixels) {
        const char* reason = stbi_failure_reason();
        refuse("bad-image", where, fmt::format("the picture is damaged: {}", reason ? reason : "bad data"));
    }
    Image picture(ImageView::top_first(layout, pixels.get()));
    mend_netpbm_samples(bytes, picture);
    return picture;
}

}  // namespace gsplay
