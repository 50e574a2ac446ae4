
#include <algorithm>
#include <charconv>
#include <cstring>

#include "common/image/pixels.hpp"
#include "common/image/png.hpp"
#include "common/image/reading.hpp"

namespace gsplay {
namespace {

struct NetpbmText {
    std::string_view rest;
    const Location& where;

    void skip_comment() {
        if (rest.starts_with('#')) rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
    }
    void skip_blanks() {
        for (skip_comment();
             !rest.empty() && std::string_view(" \t\r\n\v\f").find(rest[0]) != std::string_view::npos;
             skip_comment())
            rest.remove_prefix(1);
    }
    std::uint32_t number(std::size_t most_digits = std::string_view::npos) {
        skip_blanks();
        if (rest.empty()) refuse_cut_picture(where);
        std::uint32_t value = 0;
        const auto [end, error] =
            std::from_chars(rest.data(), rest.data() + std::min(rest.size(), most_digits), value);
        if (error != std::errc{})
            refuse_damaged_picture("it has something else where a number should be", where);
        rest.remove_prefix(end - rest.data());
        return value;
    }
    /// Takes the binary pixels, which follow one blank, or the two bytes of a Windows line ending.
    std::string_view raster(std::size_t size) {
        skip_comment();
        const std::size_t blanks = rest.starts_with("\r\n") && rest.size() >= size + 2 ? 2 : 1;
        if (rest.size() < blanks + size) refuse_cut_picture(where);
        const std::string_view bytes = rest.substr(blanks, size);
        rest.remove_prefix(blanks + size);
        return bytes;
    }
};

}  // namespace

Image decode_netpbm(std::string_view bytes, const Location& where) {
    const bool binary = bytes[1] >= '4';
    const bool bitmap = bytes[1] == '1' || bytes[1] == '4';
    NetpbmText text{bytes.substr(2), where};
    const std::uint32_t width = text.number();
    const std::uint32_t height = text.number();
    check_picture_size(width, height, where);
    const std::uint32_t white = bitmap ? 1 : text.number();
    if (white == 0 || white > 65535)
        refuse_damaged_picture("its largest value is not from 1 to 65535", where);

    const int channels = bytes[1] == '3' || bytes[1] == '6' ? 3 : 1;
    const std::size_t size = white > 255 ? 2 : 1;
    const std::size_t samples = std::size_t{width} * height * channels;
    const std::size_t bitmap_row = (width + 7) / 8;
    if (!binary && text.rest.size() < samples) refuse_cut_picture(where);
    const std::string_view raster = binary ? text.raster(bitmap ? bitmap_row * height : samples * size) : "";

    Image picture(ImageLayout{static_cast<int>(width), static_cast<int>(height), channels,
                              size == 2 ? ChannelType::u16 : ChannelType::u8});
    for (std::size_t at = 0; at < samples; ++at) {
        std::uint32_t value =
            !binary  ? text.number(bitmap ? 1 : std::string_view::npos)
            : bitmap ? raster[at / width * bitmap_row + at % width / 8] >> (7 - at % width % 8) & 1
                     : big_endian(raster.substr(at * size, size));
        if (value > white) refuse_damaged_picture("a value is past the largest that its header gives", where);
        if (bitmap) value = 1 - value;
        const auto scaled =
            static_cast<std::uint16_t>((value * (size == 2 ? 65535 : 255) + white / 2) / white);
        if (size == 2)
            std::memcpy(&picture.bytes[at * 2], &scaled, 2);
        else
            picture.bytes[at] = static_cast<std::uint8_t>(scaled);
    }
    text.skip_blanks();
    if (!text.rest.empty())
        refuse("bad-image", where,
               text.rest.starts_with('P') ? "the file holds several pictures, and only one can be read"
                                          : "the file has more pixels than its header says");
    return picture;
}

}  // namespace gsplay
