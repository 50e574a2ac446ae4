#include "common/plan/uniform_blocks.hpp"

namespace gsplay {

void BlockWriter::add(std::size_t from, const ValueType& type, std::size_t block,
                      const BlockMemberLayout& layout) {
    const std::size_t size = type.scalar == Scalar::real64 ? 8 : 4;
    for (int component = 0; component < type.components(); ++component, from += size / 4) {
        const std::size_t to = block + layout.byte_of(type, component);
        Run* last = runs_.empty() ? nullptr : &runs_.back();
        if (last != nullptr && last->to + last->bytes == to && last->from + last->bytes / 4 == from)
            last->bytes += size;
        else
            runs_.push_back({from, to, size});
    }
}

}  // namespace gsplay
