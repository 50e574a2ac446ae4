#pragma once

#include <functional>
#include <string_view>

#include "tools/inspect/emitted.hpp"

namespace gsplay::inspection {

enum class ListingFormat { table, json, csv, obj };

/// Takes the text piece by piece, so that a long listing is never held whole.
using TextSink = std::function<void(std::string_view)>;

/// Writes what the draws of `plan` emitted. OBJ has positions after the division by w, and leaves out the
/// primitives for which that has no meaning: it returns how many.
std::size_t write_listing(ListingFormat format, const Plan& plan, const std::vector<EmittedDraw>& draws,
                          const TextSink& sink);

}  // namespace gsplay::inspection
