#pragma once

#include "tools/inspect/trace.hpp"

namespace gsplay::inspection {

std::string trace_text(const Plan& plan, const TraceRequest& request, const Trace& trace);
std::string trace_json(const Plan& plan, const Trace& trace);

}  // namespace gsplay::inspection
