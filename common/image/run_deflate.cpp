// The formats are those of RFC 1950 and of RFC 1951, sections 3.2.5 and 3.2.6.
#include "common/image/run_deflate.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace gsplay {
namespace {

constexpr std::size_t shortest_run = 3;
constexpr std::size_t longest_run = 258;
constexpr int end_of_block = 256;

struct HuffmanCode {
    std::uint32_t bits = 0;  ///< In the order that they are written: the lowest first.
    int length = 0;
};

constexpr HuffmanCode huffman_code(int value, int length) {
    HuffmanCode code{0, length};
    for (int bit = 0; bit < length; ++bit) code.bits = code.bits << 1 | (value >> bit & 1);
    return code;
}

constexpr std::array<HuffmanCode, 286> fixed_codes = [] {
    std::array<HuffmanCode, 286> codes;
    for (int symbol = 0; symbol < 286; ++symbol)
        codes[symbol] = symbol < 144   ? huffman_code(0x30 + symbol, 8)
                        : symbol < 256 ? huffman_code(0x190 + symbol - 144, 9)
                        : symbol < 280 ? huffman_code(symbol - 256, 7)
                                       : huffman_code(0xc0 + symbol - 280, 8);
    return codes;
}();

/// How many bytes from `at` on repeat those `step` before them.
std::size_t run_length(const std::uint8_t* at, std::size_t step, std::size_t most) {
    std::size_t length = 0;
    while (length + 8 <= most && std::memcmp(at + length, at + length - step, 8) == 0) length += 8;
    while (length < most && at[length] == (at - step)[length]) ++length;
    return length;
}

}  // namespace

RunDeflater::RunDeflater(std::size_t pixel_bytes) : pixel_bytes_(pixel_bytes), stream_("\x78\x01") {
    constexpr std::uint32_t last_block_with_fixed_codes = 0b011;
    put_bits(last_block_with_fixed_codes, 3);
}

void RunDeflater::add(std::span<const std::uint8_t> bytes) {
    checksum_ = libdeflate_adler32(checksum_, bytes.data(), bytes.size());
    for (std::size_t at = 0; at < bytes.size();) {
        const std::size_t most = std::min(longest_run, bytes.size() - at);
        const std::size_t length = at < pixel_bytes_ ? 0 : run_length(&bytes[at], pixel_bytes_, most);
        if (length < shortest_run) {
            put_symbol(bytes[at++]);
        } else {
            put_run(length);
            at += length;
        }
    }
}

std::string RunDeflater::finish() && {
    put_symbol(end_of_block);
    if (pending_count_ > 0) stream_ += static_cast<char>(pending_);
    for (const int shift : {24, 16, 8, 0}) stream_ += static_cast<char>(checksum_ >> shift);
    return std::move(stream_);
}

void RunDeflater::put_bits(std::uint32_t bits, int count) {
    pending_ |= std::uint64_t{bits} << pending_count_;
    for (pending_count_ += count; pending_count_ >= 8; pending_count_ -= 8, pending_ >>= 8)
        stream_ += static_cast<char>(pending_);
}

void RunDeflater::put_symbol(int symbol) {
    put_bits(fixed_codes[symbol].bits, fixed_codes[symbol].length);
}

void RunDeflater::put_run(std::size_t length) {
    const auto beyond = static_cast<std::uint32_t>(length - shortest_run);
    const int extra_bits =
        length == longest_run ? 0 : std::max(static_cast<int>(std::bit_width(beyond)) - 3, 0);
    put_symbol(length == longest_run ? 285 : 257 + 4 * extra_bits + static_cast<int>(beyond >> extra_bits));
    put_bits(beyond & ((1U << extra_bits) - 1), extra_bits);
    constexpr std::array distances{huffman_code(0, 5), huffman_code(1, 5), huffman_code(2, 5),
                                   huffman_code(3, 5)};
    put_bits(distances[pixel_bytes_ - 1].bits, 5);
}

}  // namespace gsplay
