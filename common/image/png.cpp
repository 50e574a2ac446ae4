#include "common/image/png.hpp"

#include <fmt/core.h>
#include <spng.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "common/image/pixels.hpp"

namespace gsplay {
namespace {

using PngContext = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

PngContext make_png_context(int flags) {
    PngContext context(spng_ctx_new(flags), spng_ctx_free);
    if (!context) throw std::bad_alloc();
    return context;
}

/// For one to four channels.
constexpr std::array<std::uint8_t, 4> png_colour_types{
    SPNG_COLOR_TYPE_GRAYSCALE, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA, SPNG_COLOR_TYPE_TRUECOLOR,
    SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};

int append_png_bytes(spng_ctx* /*context*/, void* file, void* bytes, std::size_t size) {
    static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
    return 0;
}

}  // namespace

std::string encode_png(const ImageView& picture, Alpha alpha) {
    const int channels = picture.channels_with(alpha);
    const bool bytes = picture.type == ChannelType::u8;
    spng_ihdr header{};
    header.width = picture.width;
    header.height = picture.height;
    header.bit_depth = bytes ? 8 : 16;
    header.color_type = png_colour_types.at(channels - 1);

    std::string file;
    const PngContext png = make_png_context(SPNG_CTX_ENCODER);
    spng_set_png_stream(png.get(), append_png_bytes, &file);
    spng_set_ihdr(png.get(), &header);
    spng_set_option(png.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);
    spng_set_option(png.get(), SPNG_IMG_COMPRESSION_LEVEL, Z_BEST_SPEED);
    int status = spng_encode_image(png.get(), nullptr, 0, SPNG_FMT_PNG,
                                   SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
    for (int y = 0; status == SPNG_OK; ++y) {
        const Image row = converted(picture.part({0, y}, {picture.width, 1}), channels,
                                    bytes ? ChannelType::u8 : ChannelType::u16);
        status = spng_encode_row(png.get(), row.bytes.data(), row.bytes.size());
    }
    if (status != SPNG_EOI)
        throw MachineError(fmt::format("cannot make a PNG file: {}", spng_strerror(status)));
    return file;
}

std::uint32_t big_endian(std::string_view bytes) {
    std::uint32_t value = 0;
    for (const char byte : bytes) value = value << 8 | static_cast<std::uint8_t>(byte);
    return value;
}

std::vector<PngChunk> png_chunks(std::string_view file, const Location& where) {
    constexpr std::size_t around_data = 12;  // The length, the name and the checksum.
    std::vector<PngChunk> chunks;
    if (!file.starts_with(png_signature)) return chunks;
    file.remove_prefix(png_signature.size());
    while (chunks.empty() || chunks.back().name != "IEND") {
        const std::size_t length = big_endian(file.substr(0, 4));
        if (file.size() < around_data + length) refuse_cut_picture(where);
        chunks.push_back({file.substr(4, 4), file.substr(8, length)});
        file.remove_prefix(around_data + length);
    }
    return chunks;
}

std::string png_chunk(std::string_view name, std::string_view data) {
    std::string chunk;
    const auto append_number = [&](std::size_t value) {
        for (const int shift : {24, 16, 8, 0}) chunk += static_cast<char>(value >> shift);
    };
    append_number(data.size());
    chunk.append(name).append(data);
    append_number(crc32_z(0, reinterpret_cast<const Bytef*>(&chunk[4]), chunk.size() - 4));
    return chunk;
}

Image decode_png(std::string_view bytes, const Location& where) {
    const auto check = [&](int status) {
        if (status == SPNG_IO_EOF) refuse_cut_picture(where);
        if (status != SPNG_OK) refuse_damaged_picture(spng_strerror(status), where);
    };
    const PngContext png = make_png_context(0);
    spng_set_png_buffer(png.get(), bytes.data(), bytes.size());
    spng_ihdr header{};
    check(spng_get_ihdr(png.get(), &header));
    check_picture_size(header.width, header.height, where);
    // Deflate packs no better than this, so a few bytes cannot ask for gigabytes.
    constexpr std::size_t best_ratio = 1032;
    if (std::size_t{header.width} * header.height * header.bit_depth / 8 / best_ratio > bytes.size())
        refuse_cut_picture(where);

    spng_trns colour_key{};
    const bool keyed = spng_get_trns(png.get(), &colour_key) == SPNG_OK;
    const auto stored = std::ranges::find(png_colour_types, header.color_type);
    const bool as_stored = !keyed && header.bit_depth >= 8 && stored != png_colour_types.end();
    const bool deep = header.bit_depth == 16;
    Image picture(ImageLayout{static_cast<int>(header.width), static_cast<int>(header.height),
                              as_stored ? static_cast<int>(stored - png_colour_types.begin()) + 1
                              : keyed   ? 4
                                        : 3,
                              deep ? ChannelType::u16 : ChannelType::u8});
    const int format = as_stored ? SPNG_FMT_PNG
                       : !keyed  ? SPNG_FMT_RGB8
                       : deep    ? SPNG_FMT_RGBA16
                                 : SPNG_FMT_RGBA8;
    check(spng_decode_image(png.get(), picture.bytes.data(), picture.bytes.size(), format,
                            keyed ? SPNG_DECODE_TRNS : 0));
    return picture;
}

}  // namespace gsplay
