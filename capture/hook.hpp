#pragma once

#include "capture/frames.hpp"

/// Exports an OpenGL function that returns nothing. Where `wanted` holds, the expression that follows gives
/// the readings of its `HookedCall`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define GSPLAY_HOOK(function, parameters, arguments, wanted, ...)               \
    GSPLAY_EXPORT void function parameters {                                    \
        if (!gsplay::capture::wanted()) return GSPLAY_REAL(function) arguments; \
        gsplay::capture::HookedCall hooked = __VA_ARGS__;                       \
        hooked.name = #function;                                                \
        hooked.call = [&] { GSPLAY_REAL(function) arguments; };                 \
        gsplay::capture::record(hooked);                                        \
    }

/// Exports a hook under the name that it had in an extension, too.
#define GSPLAY_ALIAS(function, suffix) \
    GSPLAY_EXPORT decltype(function) function##suffix __attribute__((alias(#function)));
// NOLINTEND(bugprone-macro-parentheses)
