#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "common/shader/program.hpp"

namespace gsplay {

/// The copies that take values from `Frame::words` to uniform blocks, worked out once.
class BlockWriter {
public:
    /// The value at word `from` goes to a member of the block that starts at byte `block`.
    void add(std::size_t from, const ValueType& type, std::size_t block, const BlockMemberLayout& layout);

    void write(std::span<const std::uint32_t> words, std::uint8_t* blocks) const {
        for (const Run& run : runs_) std::memcpy(blocks + run.to, words.data() + run.from, run.bytes);
    }

private:
    struct Run {
        std::size_t from;
        std::size_t to;
        std::size_t bytes;
    };
    std::vector<Run> runs_;
};

constexpr std::size_t round_up(std::size_t size, std::size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

}  // namespace gsplay
