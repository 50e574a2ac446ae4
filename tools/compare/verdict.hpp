#pragma once

#include <string_view>

#include "common/image/difference.hpp"

namespace gsplay {

/// The worst comes first.
enum class Verdict { error, wrong, different, blank, close, skipped, identical, passed };

std::string_view name_of(Verdict verdict);
/// `identical`, `close` or `different`.
Verdict verdict_of(const Difference& difference, std::size_t max_pixels);

}  // namespace gsplay
