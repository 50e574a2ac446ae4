#pragma once

#include <span>
#include <string_view>

#include "app/window/state/window_state.hpp"

namespace gsplay::window {

/// Does what a key stands for. Letters and signs come as `Typed`, so that they follow the keyboard's layout.
void press(WindowState& state, const KeyChanged& key);
void press(WindowState& state, Typed typed);

/// Whether it is a key that a text field does not take.
bool acts_while_typing(const Event& event);

/// Whether Esc would close something inside the window.
bool escape_closes_a_panel(const WindowState& state);

/// A line of the list that `?` shows. One with no keys is a heading.
struct ShortcutHelp {
    std::string_view keys;
    std::string_view does;
};
std::span<const ShortcutHelp> shortcut_help();

}  // namespace gsplay::window
