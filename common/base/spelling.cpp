#include "common/base/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "common/base/letter_case.hpp"

namespace gsplay {
namespace {

constexpr std::size_t longest_compared_name = 64;

/// Insertions, deletions, changes and swaps of neighbours.
std::size_t edit_distance(const std::string& a, const std::string& b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> last(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(last);
        last.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

/// A name that holds the other, as "clear_color" does "clear", counts as close.
std::size_t spelling_distance(std::string_view typed, std::string_view known) {
    const std::string a = lower_case(typed.substr(0, longest_compared_name));
    const std::string b = lower_case(known.substr(0, longest_compared_name));
    const bool nested = std::min(a.size(), b.size()) >= 3 &&
                        (a.find(b) != std::string::npos || b.find(a) != std::string::npos);
    const std::size_t distance = edit_distance(a, b);
    return nested ? std::min<std::size_t>(distance, 2) : distance;
}

}  // namespace

bool is_near(std::string_view typed, std::string_view known) {
    return spelling_distance(typed, known) <=
           std::max<std::size_t>(typed.size() < 4 ? 1 : 2, typed.size() / 3);
}

std::string suggestion(std::string_view name, const std::vector<std::string_view>& known,
                       std::string_view plural) {
    if (known.empty()) return fmt::format("There are no {}.", plural);
    const std::string_view nearest = *std::ranges::min_element(
        known, {}, [&](std::string_view other) { return spelling_distance(name, other); });
    if (is_near(name, nearest)) return fmt::format("Did you mean '{}'?", nearest);

    constexpr std::size_t most_listed = 48;
    const auto end = known.begin() + static_cast<std::ptrdiff_t>(std::min(known.size(), most_listed));
    return fmt::format("The nearest is '{}'. The {} are: {}{}.", nearest, plural,
                       fmt::join(known.begin(), end, ", "), end == known.end() ? "" : " and more");
}

}  // namespace gsplay
