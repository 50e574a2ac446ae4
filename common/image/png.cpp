// PNG's framing and row filters around libdeflate, which packs and unpacks several times as fast as the zlib
// inside PNG libraries. Every other kind of PNG is left to stb_image.
#include "common/image/png.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>

#include "common/base/files.hpp"
#include "common/image/large_buffer.hpp"
#include "common/image/pixels.hpp"
#include "common/image/png_filters.hpp"
#include "common/image/reading.hpp"
#include "common/image/run_deflate.hpp"

namespace gsplay {
namespace {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";
constexpr std::size_t png_header_bytes = 13;
constexpr std::size_t png_chunk_frame_bytes = 12;            ///< Length, name and checksum.
constexpr std::array<char, 4> png_colour_types{0, 4, 2, 6};  ///< For one to four channels.
constexpr std::size_t best_deflate_ratio = 1032;

void append_big_endian(std::string& bytes, std::uint32_t value) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(value >> shift);
}

std::uint32_t big_endian_at(std::string_view bytes, std::size_t offset) {
    std::uint32_t value = 0;
    for (const char byte : bytes.substr(offset, 4)) value = value << 8 | static_cast<std::uint8_t>(byte);
    return value;
}

void append_png_chunk(std::string& file, std::string_view name, std::string_view data) {
    append_big_endian(file, static_cast<std::uint32_t>(data.size()));
    const std::size_t start = file.size();
    file.append(name).append(data);
    append_big_endian(file, libdeflate_crc32(0, file.data() + start, file.size() - start));
}

void swap_png_byte_order(std::uint8_t* bytes, std::size_t size) {
    if constexpr (std::endian::native == std::endian::little)
        for (std::size_t at = 0; at + 1 < size; at += 2) std::swap(bytes[at], bytes[at + 1]);
}

/// Copies the first `kept` bytes of each pixel.
void pack_png_row(const ImageView& picture, int y, std::size_t kept, std::uint8_t* to) {
    const std::uint8_t* from = picture.row(y);
    const std::size_t size = picture.pixel_bytes();
    if (kept == size) {
        std::memcpy(to, from, picture.row_bytes());
    } else if (size == 4) {
        // Whole words are quicker to move. The next pixel overwrites what is too much.
        for (int x = 0; x < picture.width; ++x) std::memcpy(to + x * kept, from + x * 4, 4);
    } else {
        for (int x = 0; x < picture.width; ++x) std::memcpy(to + x * kept, from + x * size, kept);
    }
    if (picture.type == ChannelType::u16) swap_png_byte_order(to, picture.width * kept);
}

/// Calls `take` with each row as it is stored: packed, filtered, and led by the filter's number.
template <typename Take>
void for_each_stored_row(const ImageView& picture, const ImageLayout& stored, const Take& take) {
    const std::size_t row_bytes = stored.row_bytes();
    std::vector<std::uint8_t> row(row_bytes + 4);
    std::vector<std::uint8_t> above(row_bytes + 4);
    std::vector<std::uint8_t> filtered(row_bytes + 1);
    for (int y = 0; y < stored.height; ++y) {
        pack_png_row(picture, y, stored.pixel_bytes(), row.data());
        filter_png_row(row.data(), above.data(), row_bytes, filtered.data());
        take(filtered);
        row.swap(above);
    }
}

std::string compressed_png_rows(const ImageView& picture, const ImageLayout& stored, PngContent content) {
    if (content == PngContent::flat && stored.type == ChannelType::u8) {
        RunDeflater deflater(stored.pixel_bytes());
        for_each_stored_row(picture, stored, [&](const auto& row) { deflater.add(row); });
        return std::move(deflater).finish();
    }
    std::vector<std::uint8_t> rows = large_buffer((stored.row_bytes() + 1) * stored.height);
    auto end = rows.begin();
    for_each_stored_row(picture, stored,
                        [&](const auto& row) { end = std::copy(row.begin(), row.end(), end); });

    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), rows.size());
    const auto packed = std::make_unique_for_overwrite<char[]>(room);
    return {packed.get(),
            libdeflate_zlib_compress(compressor.get(), rows.data(), rows.size(), packed.get(), room)};
}

std::optional<ImageLayout> plain_png_layout(std::string_view header) {
    if (header.size() != png_header_bytes || header.substr(10) != std::string_view("\0\0\0", 3))
        return std::nullopt;
    const std::uint32_t width = big_endian_at(header, 0);
    const std::uint32_t height = big_endian_at(header, 4);
    const auto colour_type = std::ranges::find(png_colour_types, header[9]);
    if (!picture_size_allowed(width, height) || (header[8] != 8 && header[8] != 16) ||
        colour_type == png_colour_types.end())
        return std::nullopt;
    return ImageLayout{static_cast<int>(width), static_cast<int>(height),
                       static_cast<int>(colour_type - png_colour_types.begin()) + 1,
                       header[8] == 8 ? ChannelType::u8 : ChannelType::u16};
}

struct PngParts {
    ImageLayout layout;
    std::string compressed{};
};

std::optional<PngParts> plain_png_parts(std::string_view bytes) {
    if (!bytes.starts_with(png_signature)) return std::nullopt;
    bytes.remove_prefix(png_signature.size());
    std::optional<PngParts> contents;
    while (bytes.size() >= png_chunk_frame_bytes) {
        const std::size_t length = big_endian_at(bytes, 0);
        if (length > bytes.size() - png_chunk_frame_bytes) break;
        const std::string_view name = bytes.substr(4, 4);
        const std::string_view data = bytes.substr(8, length);
        const bool ancillary = (name[0] & 0x20) != 0;
        if (!contents) {
            const std::optional<ImageLayout> layout = plain_png_layout(data);
            if (name != "IHDR" || !layout) break;
            contents = PngParts{*layout};
            contents->compressed.reserve(bytes.size());
        } else if (name == "IDAT") {
            contents->compressed += data;
        } else if (name == "IEND") {
            return contents;
        } else if (name == "tRNS" || !ancillary) {
            break;
        }
        bytes.remove_prefix(length + png_chunk_frame_bytes);
    }
    return std::nullopt;
}

}  // namespace

std::string encode_png(const ImageView& picture, Alpha alpha, PngContent content) {
    if (picture.type != ChannelType::u8 && picture.type != ChannelType::u16)
        return encode_png(converted(picture, picture.channels, ChannelType::u16).view(), alpha);
    ImageLayout stored = picture;
    if (alpha == Alpha::ignore && stored.channels % 2 == 0) --stored.channels;

    std::string header;
    append_big_endian(header, stored.width);
    append_big_endian(header, stored.height);
    header += static_cast<char>(stored.type == ChannelType::u8 ? 8 : 16);
    header += png_colour_types.at(stored.channels - 1);
    header.resize(png_header_bytes);

    std::string file(png_signature);
    append_png_chunk(file, "IHDR", header);
    constexpr std::size_t longest_chunk = std::size_t{1} << 30;
    const std::string compressed = compressed_png_rows(picture, stored, content);
    for (std::size_t at = 0; at < compressed.size(); at += longest_chunk)
        append_png_chunk(file, "IDAT", std::string_view(compressed).substr(at, longest_chunk));
    append_png_chunk(file, "IEND", "");
    return file;
}

std::string difference_png(const ImageView& a, const ImageView& b, const Tolerance& tolerance, Alpha alpha) {
    return encode_png(difference_picture(a, b, tolerance, alpha).view(), Alpha::ignore, PngContent::flat);
}

void write_png(const std::filesystem::path& file, const ImageView& picture, Alpha alpha) {
    write_file(file, encode_png(picture, alpha));
}

std::optional<Image> decode_plain_png(std::string_view bytes) {
    const std::optional<PngParts> contents = plain_png_parts(bytes);
    if (!contents) return std::nullopt;
    Image picture;
    static_cast<ImageLayout&>(picture) = contents->layout;
    const std::size_t size = (picture.row_bytes() + 1) * picture.height;
    if (size / best_deflate_ratio > contents->compressed.size()) return std::nullopt;

    const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    picture.bytes = large_buffer(size);
    if (libdeflate_zlib_decompress(decompressor.get(), contents->compressed.data(),
                                   contents->compressed.size(), picture.bytes.data(), size,
                                   nullptr) != LIBDEFLATE_SUCCESS ||
        !unfilter_png_rows(picture, picture.bytes.data()))
        return std::nullopt;
    picture.bytes.resize(size - picture.height);
    if (picture.type == ChannelType::u16) swap_png_byte_order(picture.bytes.data(), picture.bytes.size());
    return picture;
}

}  // namespace gsplay
