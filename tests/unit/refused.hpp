#pragma once

#include "common/base/diagnostic.hpp"

namespace gsplay::test {

/// The diagnostic that `work` throws, or one with the id "accepted".
template <typename Work>
Diagnostic refused(Work work) {
    try {
        work();
    } catch (const Refusal& refusal) {
        return refusal.diagnostic;
    }
    return {"accepted"};
}

}  // namespace gsplay::test
