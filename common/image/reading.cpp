#include "common/image/reading.hpp"

#include <fmt/core.h>
#include <libexif/exif-data.h>
#include <stb_image.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "common/base/files.hpp"
#include "common/base/limits.hpp"
#include "common/image/animation.hpp"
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

StbPixels load_with_stb(PictureStream& stream, ImageLayout& layout) {
    const stbi_io_callbacks io{PictureStream::read, PictureStream::skip, PictureStream::at_end};
    const auto load = [&](auto loader) {
        return StbPixels(loader(&io, &stream, &layout.width, &layout.height, &layout.channels, 0),
                         stbi_image_free);
    };
    if (layout.type == ChannelType::f32) return load(stbi_loadf_from_callbacks);
    if (layout.type == ChannelType::u16) return load(stbi_load_16_from_callbacks);
    return load(stbi_load_from_callbacks);
}

[[noreturn]] void refuse_unreadable(std::string_view what, const Location& where) {
    refuse("bad-image", where, fmt::format("this is {}, which gsplay cannot read", what),
           "Save it as a PNG file.");
}

/// Names the formats that users are likely to bring, and that cannot be read.
void check_format(std::string_view bytes, const Location& where) {
    using namespace std::string_view_literals;
    struct Mark {
        std::size_t at;
        std::string_view bytes;
        std::string_view format;
    };
    constexpr std::array marks = std::to_array<Mark>({{8, "WEBP", "a WebP file"},
                                                      {0, "II*\0"sv, "a TIFF file"},
                                                      {0, "MM\0*"sv, "a TIFF file"},
                                                      {4, "ftyp", "an AVIF, HEIF or MP4 file"},
                                                      {0, "v/1\x01", "an OpenEXR file"},
                                                      {0, "DDS ", "a DDS file"},
                                                      {1, "KTX", "a KTX file"},
                                                      {0, "qoif", "a QOI file"},
                                                      {0, "P7", "a PAM file"},
                                                      {0, "PF", "a PFM file"},
                                                      {0, "Pf", "a PFM file"},
                                                      {0, "\xff\x0a", "a JPEG XL file"},
                                                      {4, "JXL ", "a JPEG XL file"},
                                                      {4, "jP  ", "a JPEG 2000 file"}});
    for (const Mark& mark : marks)
        if (bytes.size() > mark.at && bytes.substr(mark.at).starts_with(mark.bytes))
            refuse_unreadable(mark.format, where);
    // stb_image would leave the last colours of its palette unread.
    if (bytes.starts_with("BM") && bytes.size() > 24 && bytes[14] == 12 && bytes[24] <= 8)
        refuse_unreadable("an OS/2 BMP file with a palette", where);
    if (bytes.starts_with("version https://git-lfs"))
        refuse("bad-image", where, "this is a Git LFS pointer, and not the picture", "Run `git lfs pull`.");
}

/// stb_image reads two kinds of PSD file wrongly, and says nothing.
void check_psd(std::string_view bytes, const Location& where) {
    const auto number = [&](std::size_t at, std::size_t size) {
        if (at + size > bytes.size()) refuse_cut_picture(where);
        return big_endian(bytes.substr(at, size));
    };
    const auto after_section = [&](std::size_t at) { return at + 4 + number(at, 4); };
    if (number(4, 2) != 1) refuse_unreadable("a PSB file", where);
    if (number(24, 2) != 3) refuse_unreadable("a PSD file whose colours are not RGB", where);
    const std::size_t layers = after_section(after_section(26));
    if (number(22, 2) == 16 && number(after_section(layers), 2) != 0)
        refuse_unreadable("a compressed 16-bit PSD file", where);
    // Only a negative count of layers makes the fourth channel the picture's transparency.
    if (number(12, 2) > 3 &&
        (number(layers, 4) == 0 || number(layers + 4, 4) == 0 || number(layers + 8, 2) < 0x8000))
        refuse_unreadable("a PSD file with a channel that is neither colour nor transparency", where);
}

/// Says in full what stb_image's last failure was.
[[noreturn]] void refuse_as_stb_does(const Location& where) {
    constexpr std::array kinds = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"BMP RLE", "a run-length compressed BMP file"},
         {"BMP JPEG/PNG", "a BMP file that wraps a JPEG or PNG file"},
         {"only 8-bit", "a JPEG file of more than 8 bits"},
         {"unsupported bit depth", "a PSD file of neither 8 nor 16 bits"},
         {"bad compression", "a ZIP-compressed PSD file"},
         {"unsupported format", "an HDR file that is not RGBE"},
         {"unsupported data layout", "an HDR file that is stored turned or mirrored"}});
    const std::string_view reason = stbi_failure_reason() != nullptr ? stbi_failure_reason() : "bad data";
    for (const auto& [failure, kind] : kinds)
        if (reason == failure) refuse_unreadable(kind, where);
    if (reason == "unknown image type")
        refuse("bad-image", where, "this is not a picture, or its header is damaged",
               "PNG, JPEG, BMP, TGA, GIF, PSD, HDR, PIC, PBM, PGM and PPM files can be read.");
    if (reason == "unknown marker")
        refuse_unreadable("a lossless, arithmetic-coded or damaged JPEG file", where);
    refuse_damaged_picture(reason, where);
}

Image decode_with_stb(std::string_view bytes, const Location& where) {
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto size = static_cast<int>(bytes.size());
    ImageLayout layout;
    // A BMP file that is stored top row first gives a negative height.
    if (stbi_info_from_memory(data, size, &layout.width, &layout.height, &layout.channels) != 0)
        check_picture_size(layout.width, std::abs(std::int64_t{layout.height}), where);
    if (stbi_is_16_bit_from_memory(data, size) != 0) layout.type = ChannelType::u16;
    if (stbi_is_hdr_from_memory(data, size) != 0) layout.type = ChannelType::f32;

    PictureStream stream{bytes};
    const StbPixels pixels = load_with_stb(stream, layout);
    if (stream.cut_short && (pixels || stbi_failure_reason() != std::string_view("unknown image type")))
        refuse_cut_picture(where);
    if (!pixels) refuse_as_stb_does(where);
    check_picture_size(layout.width, layout.height, where);
    return Image(ImageView::top_first(layout, pixels.get()));
}

constexpr std::string_view exif_mark("Exif\0\0", 6);

/// Empty where there is none. libexif's own search gives up at a comment.
std::string_view exif_block_of_jpeg(std::string_view bytes) {
    constexpr std::string_view start_of_scan = "\xff\xda";
    for (std::size_t at = 2; at + 4 < bytes.size() && bytes.substr(at, 2) != start_of_scan;
         at += 2 + big_endian(bytes.substr(at + 2, 2)))
        if (bytes.substr(at + 4).starts_with(exif_mark)) return bytes.substr(at + 4);
    return {};
}

/// From 1 to 8, as EXIF counts.
int exif_orientation(std::string_view bytes) {
    const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
        exif_data_new_from_data(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()),
        exif_data_unref);
    if (!exif) throw std::bad_alloc();
    const ExifEntry* const entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
    return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

Image upright(Image stored, int orientation) {
    if (orientation < 2 || orientation > 8) return stored;
    const bool transposed = orientation >= 5;
    const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    ImageLayout layout = stored;
    if (transposed) std::swap(layout.width, layout.height);
    Image picture(layout);
    const std::size_t size = stored.pixel_bytes();
    for (int y = 0; y < stored.height; ++y)
        for (int x = 0; x < stored.width; ++x) {
            glm::ivec2 to(from_right ? stored.width - 1 - x : x, from_bottom ? stored.height - 1 - y : y);
            if (transposed) std::swap(to.x, to.y);
            std::memcpy(picture.row(to.y) + to.x * size, stored.row(y) + x * size, size);
        }
    return picture;
}

}  // namespace

Image read_picture(const std::filesystem::path& file) {
    return decode_picture(read_file(file, limits::image_file_bytes), {file});
}

Image decode_picture(std::string_view bytes, const Location& where) {
    if (bytes.empty()) refuse("bad-image", where, "the file is empty");
    if (bytes.starts_with(png_signature)) {
        Image picture = decode_png(bytes, where);
        for (const auto& [name, data] : png_chunks(bytes, where))
            if (name == "eXIf")
                return upright(std::move(picture), exif_orientation(std::string(exif_mark).append(data)));
        return picture;
    }
    if (bytes.starts_with("\xff\xd8"))
        return upright(decode_with_stb(bytes, where), exif_orientation(exif_block_of_jpeg(bytes)));
    if (std::optional<Animation> gif = decode_animation(bytes, where)) return gif->next();
    if (bytes.size() > 1 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6')
        return decode_netpbm(bytes, where);
    if (bytes.starts_with("8BPS")) check_psd(bytes, where);
    check_format(bytes, where);
    // Of the formats that are left, only TGA has a second byte below 2. stb_image ignores its order of
    // columns, and a single bit of alpha.
    const bool tga = bytes.size() > 17 && (bytes[1] & 0xfe) == 0;
    Image picture = decode_with_stb(bytes, where);
    if (tga && bytes[16] == 16 && (bytes[17] & 0xf) == 1)
        refuse_unreadable("a 16-bit TGA file with alpha", where);
    return upright(std::move(picture), tga && (bytes[17] & 0x10) != 0 ? 2 : 1);
}

}  // namespace gsplay
