#include "common/image/large_buffer.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <memory>

namespace gsplay {

std::vector<std::uint8_t> large_buffer(std::size_t size) {
    std::vector<std::uint8_t> bytes;
    bytes.reserve(size);
#ifdef __linux__
    constexpr std::size_t large_page = std::size_t{2} << 20;
    void* start = bytes.data();
    std::size_t room = size;
    if (std::align(large_page, large_page, start, room) != nullptr) madvise(start, room, MADV_HUGEPAGE);
#endif
    bytes.resize(size);
    return bytes;
}

Image large_image(const ImageLayout& layout) {
    Image image;
    static_cast<ImageLayout&>(image) = layout;
    image.bytes = large_buffer(layout.row_bytes() * layout.height);
    return image;
}

}  // namespace gsplay
