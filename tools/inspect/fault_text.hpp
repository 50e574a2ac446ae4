#pragma once

#include <string>

#include "glsl/trace/fault_sites.hpp"

namespace gsplay::inspection {

/// All that is known of one fault.
struct FaultFacts {
    const glsl::FaultSites* sites = nullptr;
    const glsl::FaultSite* site = nullptr;
    std::size_t harmed_stage = 0;           ///< Index in `FaultSites::stages`, and
    std::uint32_t sink = 0;                 ///< what it reaches there.
    std::uint32_t highest_index = 0;        ///< For a `varying_index`: the highest, and
    std::uint32_t lowest_index = 0;         ///< the lowest.
    std::vector<std::uint32_t> evidence{};  ///< Empty where there is none.
};

std::string id_of(const FaultFacts& facts);
Location location_of(const FaultFacts& facts);
/// `invocation` is such as "input primitive 3".
Diagnostic warning_for(const FaultFacts& facts, const std::string& invocation);

}  // namespace gsplay::inspection
