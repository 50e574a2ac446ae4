#include "tools/compare/verdict.hpp"

#include <array>

namespace gsplay {

std::string_view name_of(Verdict verdict) {
    constexpr std::array<std::string_view, 8> names{"error", "wrong",   "different", "blank",
                                                    "close", "skipped", "identical", "passed"};
    return names.at(static_cast<std::size_t>(verdict));
}

Verdict verdict_of(const Difference& difference, std::size_t max_pixels) {
    if (difference.differing == 0) return Verdict::identical;
    return difference.beyond_tolerance <= max_pixels ? Verdict::close : Verdict::different;
}

}  // namespace gsplay
