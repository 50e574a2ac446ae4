#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace gsplay {

/// Writes a zlib stream that saves only on runs of one pixel, with deflate's fixed codes. It goes at the
/// speed of memory through flat areas, where a real compressor spends its time looking for better matches.
class RunDeflater {
public:
    /// A pixel has from 1 to 4 bytes.
    explicit RunDeflater(std::size_t pixel_bytes);

    void add(std::span<const std::uint8_t> bytes);
    std::string finish() &&;

private:
    void put_bits(std::uint32_t bits, int count);
    void put_symbol(int symbol);
    void put_run(std::size_t length);

    std::size_t pixel_bytes_;
    std::string stream_;
    std::uint64_t pending_ = 0;
    int pending_count_ = 0;
    std::uint32_t checksum_ = 1;
};

}  // namespace gsplay
