#include "app/window/ui/imgui_backend.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <glm/common.hpp>
#include <utility>

#include "app/window/ui/theme.hpp"

namespace gsplay::window::ui {
namespace {

/// The keys that a text field needs.
constexpr std::array<std::pair<int, ImGuiKey>, 20> editing_keys{{
    {GLFW_KEY_TAB, ImGuiKey_Tab},
    {GLFW_KEY_LEFT, ImGuiKey_LeftArrow},
    {GLFW_KEY_RIGHT, ImGuiKey_RightArrow},
    {GLFW_KEY_UP, ImGuiKey_UpArrow},
    {GLFW_KEY_DOWN, ImGuiKey_DownArrow},
    {GLFW_KEY_PAGE_UP, ImGuiKey_PageUp},
    {GLFW_KEY_PAGE_DOWN, ImGuiKey_PageDown},
    {GLFW_KEY_HOME, ImGuiKey_Home},
    {GLFW_KEY_END, ImGuiKey_End},
    {GLFW_KEY_DELETE, ImGuiKey_Delete},
    {GLFW_KEY_BACKSPACE, ImGuiKey_Backspace},
    {GLFW_KEY_ENTER, ImGuiKey_Enter},
    {GLFW_KEY_KP_ENTER, ImGuiKey_Enter},
    {GLFW_KEY_ESCAPE, ImGuiKey_Escape},
    {GLFW_KEY_A, ImGuiKey_A},
    {GLFW_KEY_C, ImGuiKey_C},
    {GLFW_KEY_V, ImGuiKey_V},
    {GLFW_KEY_X, ImGuiKey_X},
    {GLFW_KEY_Y, ImGuiKey_Y},
    {GLFW_KEY_Z, ImGuiKey_Z},
}};

/// A key goes down only while `typing`.
void send_event(ImGuiIO& io, const Event& event, bool typing) {
    const auto* moved = std::get_if<PointerMoved>(&event);
    const auto* button = std::get_if<ButtonChanged>(&event);
    const auto* scrolled = std::get_if<Scrolled>(&event);
    const auto* key = std::get_if<KeyChanged>(&event);
    const glm::vec2 at = moved && moved->to ? *moved->to : glm::vec2(-FLT_MAX);
#if IMGUI_VERSION_NUM >= 18900
    if (moved) io.AddMousePosEvent(at.x, at.y);
    if (button) io.AddMouseButtonEvent(button->button, button->down);
    if (scrolled) io.AddMouseWheelEvent(scrolled->by.x, scrolled->by.y);
    if (!key) return;
    io.AddKeyEvent(ImGuiMod_Ctrl, key->modifiers.control);
    io.AddKeyEvent(ImGuiMod_Shift, key->modifiers.shift);
    for (const auto& [ours, theirs] : editing_keys)
        if (ours == key->key) io.AddKeyEvent(theirs, key->down && typing);
#else
    if (moved) io.MousePos = {at.x, at.y};
    if (button) io.MouseDown[button->button] = button->down;
    if (scrolled) io.MouseWheelH += scrolled->by.x;
    if (scrolled) io.MouseWheel += scrolled->by.y;
    if (!key) return;
    io.KeyCtrl = key->modifiers.control;
    io.KeyShift = key->modifiers.shift;
    for (const auto& [ours, theirs] : editing_keys)
        if (ours == key->key) io.KeysDown[theirs] = key->down && typing;
#endif
}

ImGuiBackend& current_backend() {
    return *static_cast<ImGuiBackend*>(ImGui::GetIO().UserData);
}

template <class Get, class Set>
void connect_clipboard(Get get, Set set) {
#if IMGUI_VERSION_NUM >= 19110
    ImGui::GetPlatformIO().Platform_GetClipboardTextFn = get;
    ImGui::GetPlatformIO().Platform_SetClipboardTextFn = set;
#else
    ImGui::GetIO().GetClipboardTextFn = get;
    ImGui::GetIO().SetClipboardTextFn = set;
#endif
}

void append_list(const ImDrawList& list, PictureId font_picture, Canvas& canvas) {
    for (const ImDrawCmd& command : list.CmdBuffer) {
        if (command.ElemCount == 0) continue;
        const auto texture = std::bit_cast<std::uint64_t>(command.GetTexID());
        const auto picture = static_cast<PictureId>(texture / 2);
        const auto on_canvas = [&](float x, float y) {
            return glm::clamp(glm::ivec2(x, y), glm::ivec2(0), canvas.size);
        };
        canvas.batches.push_back({picture, texture % 2 == 1, picture != font_picture,
                                  on_canvas(command.ClipRect.x, command.ClipRect.y),
                                  on_canvas(command.ClipRect.z, command.ClipRect.w),
                                  static_cast<std::uint32_t>(canvas.indices.size() + command.IdxOffset),
                                  command.ElemCount,
                                  static_cast<std::int32_t>(canvas.vertices.size() + command.VtxOffset)});
    }
    for (const ImDrawVert& vertex : list.VtxBuffer)
        canvas.vertices.push_back({{vertex.pos.x, vertex.pos.y}, {vertex.uv.x, vertex.uv.y}, vertex.col});
    canvas.indices.insert(canvas.indices.end(), list.IdxBuffer.begin(), list.IdxBuffer.end());
}

}  // namespace

ImTextureID texture_of(PictureId picture, Sampled sampled) {
    // It is a pointer in some versions and an integer in others.
    return std::bit_cast<ImTextureID>(std::uint64_t{picture} * 2 + (sampled == Sampled::smoothly ? 1 : 0));
}

void leave_text_field_on_escape(const char* name) {
    if (ImGui::IsKeyPressed(ImGuiKey_Escape) && ImGui::GetActiveID() == ImGui::GetID(name))
        ImGui::ClearActiveID();
}

void hand_keyboard_to_next_field() {
    ImGui::SetKeyboardFocusHere();
    current_backend().begin_handover();
}

int pages_turned() {
    return (ImGui::IsKeyPressed(ImGuiKey_PageDown) ? 1 : 0) - (ImGui::IsKeyPressed(ImGuiKey_PageUp) ? 1 : 0);
}

ImGuiBackend::ImGuiBackend(Presenter& presenter, PictureId font_picture)
    : presenter_(presenter), font_picture_(font_picture) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.UserData = this;
    io.IniFilename = nullptr;
    io.LogFilename = nullptr;
    io.ConfigInputTextCursorBlink = false;
    io.ConfigDragClickToInputText = true;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
#if IMGUI_VERSION_NUM >= 18900
    io.ConfigInputTrickleEventQueue = false;  // The `EventQueue` does that.
#else
    for (const auto& entry : editing_keys) io.KeyMap[entry.second] = entry.second;
#endif
    connect_clipboard([](auto*) { return current_backend().pasted_.c_str(); },
                      [](auto*, const char* text) { current_backend().copied_ = text; });
}

ImGuiBackend::~ImGuiBackend() {
    ImGui::DestroyContext();
}

void ImGuiBackend::feed(const Event& event) {
    ImGuiIO& io = ImGui::GetIO();
    send_event(io, event, has_keyboard_);
    if (const auto* clipboard = std::get_if<ClipboardRead>(&event)) pasted_ = clipboard->text;
    if (const auto* typed = std::get_if<Typed>(&event)) io.AddInputCharacter(typed->character);
    if (const auto* key = std::get_if<KeyChanged>(&event))
        escape_pressed_ |= key->down && key->key == GLFW_KEY_ESCAPE;
}

void ImGuiBackend::set_scale(float scale) {
    scale_ = scale;
    apply_theme(scale);
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    unsigned char* pixels = nullptr;
    ImageLayout layout;
    atlas.GetTexDataAsRGBA32(&pixels, &layout.width, &layout.height);
    presenter_.set_picture(font_picture_, ImageView::top_first(layout, pixels));
    atlas.SetTexID(texture_of(font_picture_, Sampled::smoothly));
}

void ImGuiBackend::begin_frame(const WindowShape& shape, double seconds) {
    if (shape.scale != scale_) set_scale(shape.scale);
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = ImVec2(shape.framebuffer.x, shape.framebuffer.y);
    io.DeltaTime = static_cast<float>(std::max(seconds, 1e-4));
    // Events reach ImGui a frame at a time, so a slow frame would turn one press into many.
    io.KeyRepeatDelay = 0.4F + 2 * io.DeltaTime;
    ImGui::NewFrame();
    if (std::exchange(escape_pressed_, false) && !io.WantTextInput)
        ImGui::ClosePopupsOverWindow(nullptr, true);
}

void ImGuiBackend::end_frame(Canvas& canvas) {
    has_keyboard_ = ImGui::GetCurrentContext()->WantTextInputNextFrame == 1 ||
                    ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    handover_frames_ = has_keyboard_ ? 0 : std::max(handover_frames_ - 1, 0);
    ImGui::Render();
    const ImDrawData& data = *ImGui::GetDrawData();
    const ImVec4 background = ImGui::ColorConvertU32ToFloat4(color::backdrop);
    canvas.size = glm::ivec2(data.DisplaySize.x, data.DisplaySize.y);
    canvas.background = {background.x, background.y, background.z};
    canvas.vertices.clear();
    canvas.indices.clear();
    canvas.batches.clear();
    for (int list = 0; list < data.CmdListsCount; ++list)
        append_list(*data.CmdLists[list], font_picture_, canvas);
}

std::optional<std::string> ImGuiBackend::take_copied() {
    return std::exchange(copied_, {});
}

}  // namespace gsplay::window::ui
