#include "png.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>
#include <string>

namespace {

std::string big_endian(uint32_t number) {
    return {char(number >> 24), char(number >> 16), char(number >> 8), char(number)};
}

/// A zlib stream whose blocks are stored as they are.
std::string stored(const std::string& bytes) {
    constexpr size_t most = 0xffff;
    std::string stream = "\x78\x01";
    for (size_t at = 0; at < bytes.size(); at += most) {
        const size_t size = std::min(most, bytes.size() - at);
        stream +=
            {char(at + size == bytes.size()), char(size), char(size >> 8), char(~size), char(~size >> 8)};
        stream.append(bytes, at, size);
    }
    uint32_t sum = 1;
    uint32_t sum_of_sums = 0;
    for (const unsigned char byte : bytes) {
        sum = (sum + byte) % 65521;
        sum_of_sums = (sum_of_sums + sum) % 65521;
    }
    return stream + big_endian(sum_of_sums << 16 | sum);
}

std::string chunk(const char* type, const std::string& data) {
    const std::string body = type + data;
    uint32_t crc = ~0U;
    for (const unsigned char byte : body) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return big_endian(uint32_t(data.size())) + body + big_endian(~crc);
}

}  // namespace

void save_png(const char* path, const std::vector<char>& pixels, uint32_t width, uint32_t height,
              bool bottom_row_first) {
    std::string rows;
    for (size_t y = 0; y < height; ++y) {
        const size_t row = bottom_row_first ? height - 1 - y : y;
        rows += '\0';  // No filter.
        for (size_t x = 0; x < width; ++x) rows.append(&pixels[(row * width + x) * 4], 3);
    }
    const std::string eight_bit_rgb{8, 2, 0, 0, 0};
    std::ofstream file(path, std::ios::binary);
    file << "\x89PNG\r\n\x1a\n"
         << chunk("IHDR", big_endian(width) + big_endian(height) + eight_bit_rgb)
         << chunk("IDAT", stored(rows)) << chunk("IEND", "");
    if (!file.flush()) throw std::runtime_error(std::string("cannot write ") + path);
}
