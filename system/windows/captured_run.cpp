#include "app/system/captured_run.hpp"

#include "common/base/diagnostic.hpp"

namespace gsplay::system {

CapturedRun run_until_captured(const CaptureRequest& /*request*/) {
    refuse("needs-linux", {}, "capture needs Linux",
           "Capture the frame there. The folder that it writes works with every command here.");
}

}  // namespace gsplay::system
