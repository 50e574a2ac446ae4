#pragma once

#include "tools/inspect/logged.hpp"
#include "tools/inspect/trace.hpp"

namespace gsplay::inspection {

/// Turns the log of one invocation into all of a trace but its `hits`.
Trace steps_of(const InspectedFrame& inspected, std::size_t draw, const DrawLog& log,
               const TraceRequest& request);

}  // namespace gsplay::inspection
