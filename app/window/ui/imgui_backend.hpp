#pragma once

#include <imgui.h>

#include "app/window/state/events.hpp"
#include "common/plan/presenter.hpp"

/// Dear ImGui between our events and our canvas. All that differs between its versions is in this pair of
/// files.
namespace gsplay::window::ui {

enum class Sampled { smoothly, by_pixel };

/// What ImGui's drawing functions take for one of the presenter's pictures.
ImTextureID texture_of(PictureId picture, Sampled sampled);

/// Call it before a text field, which would otherwise take Esc to undo all that was typed.
void leave_text_field_on_escape(const char* name);
/// Call it before a text field that takes over from another in the middle of typing.
void hand_keyboard_to_next_field();
/// 1 for Page Down and -1 for Page Up, while a text field has the keyboard.
int pages_turned();

/// There is one at a time.
class ImGuiBackend {
public:
    ImGuiBackend(Presenter& presenter, PictureId font_picture);
    ~ImGuiBackend();
    ImGuiBackend(const ImGuiBackend&) = delete;
    ImGuiBackend& operator=(const ImGuiBackend&) = delete;

    void feed(const Event& event);
    /// A text field has the keyboard, or a menu is open.
    [[nodiscard]] bool has_keyboard() const { return has_keyboard_; }
    /// The keyboard takes some frames to get from one field to the next. Events must wait, or keys are lost.
    [[nodiscard]] bool is_handing_over() const { return handover_frames_ > 0; }
    void begin_handover() { handover_frames_ = most_handover_frames; }

    void begin_frame(const WindowShape& shape, double seconds);
    void end_frame(Canvas& canvas);

    /// What a text field has copied since the last call.
    std::optional<std::string> take_copied();

private:
    static constexpr int most_handover_frames = 5;

    void set_scale(float scale);

    Presenter& presenter_;
    PictureId font_picture_;
    float scale_ = 0;
    bool has_keyboard_ = false;
    int handover_frames_ = 0;
    bool escape_pressed_ = false;
    std::string pasted_;
    std::optional<std::string> copied_;
};

}  // namespace gsplay::window::ui
