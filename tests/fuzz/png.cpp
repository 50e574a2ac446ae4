#include "common/image/png.hpp"

#include <cstdlib>

#include "common/image/png_filters.hpp"

/// The bytes as a file; and, since a fuzzer seldom gets past zlib's checksum, as filtered rows too.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace gsplay;
    if (const std::optional<Image> picture = decode_plain_png({reinterpret_cast<const char*>(data), size}))
        if (decode_plain_png(encode_png(picture->view(), Alpha::keep)) != picture) std::abort();

    if (size < 2) return 0;
    ImageLayout layout{data[0] + 1, 0, data[1] % 4 + 1, data[1] < 128 ? ChannelType::u8 : ChannelType::u16};
    std::vector<std::uint8_t> rows(data + 2, data + size);
    layout.height = static_cast<int>(rows.size() / (layout.row_bytes() + 1));
    if (layout.height == 0 || !unfilter_png_rows(layout, rows.data())) return 0;
    const Image picture(ImageView::top_first(layout, rows.data()));
    if (decode_plain_png(encode_png(picture.view(), Alpha::keep)) != picture) std::abort();
    return 0;
}
