#include "app/window/shown_pictures.hpp"

#include <utility>

#include "app/options/scenes.hpp"
#include "app/window/state/live_pictures.hpp"
#include "common/image/pixels.hpp"
#include "common/image/reading.hpp"

namespace gsplay::window {
namespace {

std::optional<Image> read_thumbnail(const SceneRef& ref) {
    if (!ref.shipped) return std::nullopt;
    try {
        const Image stored = read_picture(data_folder() / "docs" / "gallery" / (ref.name + ".png"));
        return converted(stored.view(), 4, ChannelType::u8);
    } catch (const Refusal&) {
        return std::nullopt;  // Its card says that it has no picture.
    }
}

std::string read_title(const GalleryEntry& entry) {
    FileSet files;
    Diagnostics shown_when_opened;
    const auto scene = read_scene(entry.ref, entry.options, files, shown_when_opened);
    return scene ? scene->title : std::string();
}

}  // namespace

void ShownPictures::release() {
    display_.presenter().forget(picture::of(display_.api()));
    outdate();
}

void ShownPictures::outdate() {
    has_own_ = has_other_ = has_difference_ = false;
}

bool ShownPictures::update(WindowState& state) {
    if (!state.pictures.drawn()) return false;
    const Api own = display_.api();
    const Api other = own == Api::gl ? Api::vk : Api::gl;
    bool changed = !std::exchange(has_own_, true);
    if (changed) display_.show_target(picture::of(own), state.session, state.plan()->screen);
    if (std::exchange(state.course.goal_is_new, false) && !state.course.goal.bytes.empty()) {
        display_.presenter().set_picture(picture::goal, state.course.goal.view());
        changed = true;
    }
    if (state.targets.develop()) {
        for (const Api api : {Api::gl, Api::vk})
            if (state.targets.values(api))
                display_.presenter().set_picture(api == Api::gl ? picture::gl_target : picture::vk_target,
                                                 state.targets.colours(api).view());
        has_difference_ = false;
        changed = true;
    }
    if (std::exchange(shows_target_, state.shows_target()) != state.shows_target()) has_difference_ = false;
    if (state.controls.gallery || !state.session.renderer(other)) return changed;

    const View view = state.controls.view;
    if (view == View::difference && !std::exchange(has_difference_, true)) {
        const Plan& plan = *state.plan();
        const Format format =
            plan.targets[shows_target_ ? state.targets.choice().target : plan.screen].shape.format;
        const Image map = heat_map(*state.shown_values(Api::gl), *state.shown_values(Api::vk),
                                   threshold_for(format, plan.tolerance.max_delta));
        display_.presenter().set_picture(picture::difference, map.view());
        changed = true;
    }
    const bool shows_other = view != View::difference && view != (own == Api::gl ? View::gl : View::vk);
    if (shows_other && !std::exchange(has_other_, true)) {
        display_.presenter().set_picture(picture::of(other), *state.pictures.view(other));
        changed = true;
    }
    return changed;
}

bool ShownPictures::fill_gallery(std::vector<GalleryEntry>& gallery) {
    const Instant until = std::chrono::steady_clock::now() + std::chrono::milliseconds(60);
    bool read_any = false;
    for (std::size_t index = 0; index < gallery.size() && std::chrono::steady_clock::now() < until; ++index) {
        GalleryEntry& entry = gallery[index];
        if (std::exchange(entry.looked_up, true)) continue;
        read_any = true;
        entry.title = read_title(entry);
        if (const auto thumbnail = read_thumbnail(entry.ref)) {
            display_.presenter().set_picture(picture::first_thumbnail + index, thumbnail->view());
            entry.thumbnail_size = glm::vec2(thumbnail->width, thumbnail->height);
        }
    }
    return read_any;
}

}  // namespace gsplay::window
