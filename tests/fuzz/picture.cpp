#include <cstdlib>

#include "common/image/png.hpp"
#include "common/image/reading.hpp"

/// Any bytes are a picture that survives being written, or are refused.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace gsplay;
    Image picture;
    try {
        picture = decode_picture({reinterpret_cast<const char*>(data), size}, {});
    } catch (const Refusal&) {
        return 0;
    }
    if (picture.type != ChannelType::f32 &&
        decode_png(encode_png(picture.view(), Alpha::keep), {}) != picture)
        std::abort();
    return 0;
}
