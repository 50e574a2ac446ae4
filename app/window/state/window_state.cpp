#include "app/window/state/window_state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "app/options/scenes.hpp"
#include "app/report/console.hpp"
#include "app/window/state/live_pictures.hpp"
#include "common/assets/mesh/model.hpp"
#include "common/assets/texture/texture_source.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/text.hpp"

namespace gsplay::window {
namespace {

namespace fs = std::filesystem;

/// As many as the window can outline at an interactive rate.
constexpr std::size_t most_outlined_vertices = 150'000;

std::size_t entry_for(std::vector<GalleryEntry>& gallery, const SceneRef& ref, const SceneOptions& options) {
    const auto same_file = [](const fs::path& a, const fs::path& b) {
        std::error_code missing;
        return a == b || fs::equivalent(a, b, missing);
    };
    for (std::size_t index = 0; index < gallery.size(); ++index)
        if (std::ranges::equal(gallery[index].ref.files, ref.files, same_file)) return index;
    gallery.push_back({ref, options});
    return gallery.size() - 1;
}

/// The first sampler that takes a plain picture from a file.
std::optional<std::string> picture_sampler(const Plan& plan) {
    for (const Draw& draw : plan.draws)
        for (const TextureBinding& binding : draw.bindings.textures) {
            const auto* texture = std::get_if<std::shared_ptr<const Texture>>(&binding.source);
            if (texture && (*texture)->shape.kind == TextureKind::d2) return binding.name;
        }
    return std::nullopt;
}

/// Those that make sense for any scene: a `--set` or a `--texture` names what only one of them has.
SceneOptions for_any_scene(const SceneOptions& options) {
    return {.size = options.size, .defines = options.defines, .include_folders = options.include_folders};
}

}  // namespace

std::pair<std::vector<GalleryEntry>, std::size_t> gallery_for(const Options& options) {
    std::optional<SceneRef> named;
    if (!options.arguments.empty()) named = find_scene(options.arguments);
    std::vector<GalleryEntry> gallery;
    for (SceneRef& ref : lesson_scenes()) gallery.push_back({std::move(ref), for_any_scene(options.scene)});
    if (!named && gallery.empty())
        refuse("no-examples", {data_folder()}, "there are no examples to show", "name a scene to run");
    std::size_t first = named ? entry_for(gallery, *named, {}) : 0;
    gallery[first].options = options.scene;
    if (const char* reopened = std::getenv(reopened_scene_variable)) {
        const std::vector<std::string_view> files = split(reopened, "\n");
        first = entry_for(gallery, find_scene({files.begin(), files.end()}), for_any_scene(options.scene));
    }
    return {std::move(gallery), first};
}

bool is_installed_example(const SceneRef& ref) {
    std::error_code missing;
    return ref.shipped && !fs::exists(data_folder() / "CMakeLists.txt", missing);
}

std::string WindowState::scene_name() const {
    const SceneRef& ref = scene.request().ref;
    if (ref.shipped) return ref.name;
    if (ref.kind == SceneRef::Kind::shader_files) return ref.files.front().filename().string();
    const fs::path file = fs::absolute(ref.files.front()).lexically_normal();
    return (file.stem() == "scene" ? file.parent_path().filename() : file.stem()).string();
}

glm::vec2 WindowState::picture_size() const {
    if (!plan()) return {800, 600};
    if (shows_target()) return targets.sheet().size();
    const TextureShape& shape = plan()->targets[plan()->screen].shape;
    return {shape.width, shape.height};
}

bool WindowState::shows_target() const {
    return targets.ready() && !controls.gallery && !(playing() && plan()->has_history);
}

PictureId WindowState::shown_picture(Api api) const {
    return !shows_target() ? picture::of(api) : api == Api::gl ? picture::gl_target : picture::vk_target;
}

const ImageView* WindowState::shown_values(Api api) {
    return shows_target() ? targets.values(api) : pictures.view(api);
}

FrameInput WindowState::frame_input() const {
    return controls.frame_input(plan() && plan()->has_history);
}

bool WindowState::has_geometry_stage() const {
    return plan() && std::ranges::any_of(plan()->draws, [](const Draw& draw) {
               return draw.bindings.program->interface.geometry.has_value();
           });
}

Api WindowState::inspected_api() const {
    return controls.view == View::vk || !session.gl() ? Api::vk : Api::gl;
}

std::string WindowState::why_not(View view) const {
    for (const Api api : {Api::gl, Api::vk}) {
        if (session.renderer(api) || view == (api == Api::gl ? View::vk : View::gl)) continue;
        return fmt::format("This view needs {}, {}", name_of(api),
                           options.api ? "which --api left out" : "which did not start");
    }
    return {};
}

void WindowState::adopt_plan() {
    uniforms.clear();
    outlines.clear();
    captured_for.reset();
    files = scene.request().ref.files;
    for (const fs::path& file : scene.good().files) {
        std::error_code missing;
        const auto same = [&](const fs::path& listed) { return fs::equivalent(listed, file, missing); };
        if (fs::exists(file, missing) && std::ranges::none_of(files, same)) files.push_back(file);
    }
    if (!plan()) return;
    uniforms = uniform_controls(*plan());
    if (std::exchange(scene_camera_, plan()->camera) != plan()->camera) controls.camera.reset();
    const FrameInput moved{.camera = panned(orbited(plan()->camera, {0.1F, 0.1F}), {0.1F, 0.1F})};
    follows_camera = evaluate(*plan(), {}).words != evaluate(*plan(), moved).words;
    if (plan()->has_history && controls.clock.playing) controls.clock.elapsed = 0;
    if (const auto image = std::exchange(dropped_image_, {})) use_image(*image);
}

bool WindowState::wants_capture() const {
    if (!plan() || plan()->draws.empty() || controls.gallery) return false;
    const bool outlined = controls.show_inputs || controls.show_wireframe || controls.click || pick;
    if (!outlined && !(controls.panels && controls.tab == SidebarTab::geometry)) return false;
    // A capture replays all history, and costs several frames even without any.
    if (plan()->has_history && (playing() || dragging)) return false;
    if (!captured_for) return true;
    if (!outlined && (playing() || dragging)) return false;
    return !outlines_are_current() ||
           evaluate(*plan(), *captured_for).words != evaluate(*plan(), frame_input()).words;
}

bool WindowState::outlines_are_current() const {
    return captured_for && (!plan()->has_history || captured_for->index == controls.clock.index());
}

void WindowState::capture() {
    const FrameInput input = frame_input();
    const inspection::EmittedOptions how{
        .max_vertices = most_outlined_vertices / std::min<std::size_t>(plan()->draws.size(), 10),
        .inputs = true,
        .conventions = scene.request().conventions};
    outlines = outline_draws(inspection::capture_emitted(session, inspected_api(), scene.good().plan,
                                                         from_first_frame(input), how),
                             *plan(), input);
    captured_for = input;
    if (targets.chosen())
        for (OutlinedDraw& draw : outlines)
            draw.on_screen = targets.layer_count() == 1 && targets.shows(draw.emitted.draw);
    if (pick && pick->draw >= outlines.size()) pick.reset();
}

bool WindowState::wants_target() const {
    return plan() && !controls.gallery && !(plan()->has_history && (playing() || dragging)) &&
           targets.wants_read(frame_input());
}

void WindowState::show_target(const TargetChoice& choice) {
    if (choice.target != targets.choice().target || choice.level != targets.choice().level)
        controls.zoom = {};
    targets.choose(choice);
    end_trace();
    captured_for.reset();
    controls.marked.reset();
    // Each frame would be replayed from the start.
    if (targets.chosen() && plan()->has_history) controls.clock.playing = false;
}

void WindowState::show_draw(std::size_t draw) {
    show_target(targets.after_draw(draw));
    sources.choose_draw(draw);
}

void WindowState::show_neighbouring_draw(int distance) {
    if (!plan()) return;
    const std::int64_t count = std::ssize(plan()->draws);
    const std::int64_t wanted =
        static_cast<std::int64_t>(targets.choice().last_draw.value_or(count)) + distance;
    if (wanted >= count || count == 0) return show_target({.target = plan()->screen});
    show_draw(std::max<std::int64_t>(wanted, 0));
}

void WindowState::toggle_draws() {
    controls.tab = shows_draws ? SidebarTab::scene : SidebarTab::draws;
    controls.sidebar_beside_source = !shows_draws;
    course.panel = false;
    controls.panels = true;
    controls.gallery = false;
    if (shows_draws && plan()) show_target({.target = plan()->screen});
}

void WindowState::toggle_lesson() {
    course.panel = std::exchange(controls.gallery, false) || sidebar_gives_way() || !course.panel;
    controls.sidebar_beside_source = course.panel;
}

void WindowState::open(std::size_t entry) {
    if (entry == current && plan()) return;
    current = entry;
    end_trace();
    targets.clear();
    controls.folded_passes.clear();
    controls.draw_filter = {};
    controls.zoom = {};
    controls.marked.reset();
    controls.camera.reset();
    controls.uniforms.clear();
    controls.clock = {.start = options.time.value_or(0), .playing = !options.time};
    pick.reset();
    scene.open({gallery[entry].ref, gallery[entry].options, scene.request().conventions});
}

std::optional<std::size_t> WindowState::entry_of_lesson(int number) const {
    for (std::size_t entry = 0; entry < gallery.size(); ++entry)
        if (lesson_number_of(gallery[entry].ref) == number) return entry;
    return std::nullopt;
}

void WindowState::open_neighbour(int distance) {
    const bool leaves_exercise = course.answering && !controls.gallery && !gallery[current].ref.shipped;
    const std::size_t from =
        leaves_exercise ? entry_of_lesson(course.open->lesson.number).value_or(current) : current;
    const auto count = static_cast<int>(gallery.size());
    const int wanted = static_cast<int>(from) + distance;
    if (std::abs(distance) == 1 || (wanted >= 0 && wanted < count)) open((wanted + count) % count);
}

void WindowState::drop(const std::vector<fs::path>& dropped) {
    std::vector<std::string> scene_files;
    std::optional<fs::path> model;
    std::optional<fs::path> image;
    for (const fs::path& file : dropped) {
        if (is_model_file(file))
            model = file;
        else if (is_picture_file(file))
            image = file;
        else if (!is_among(lower_case_extension(file), ".mtl .bin"))
            scene_files.push_back(file.string());
    }
    try {
        if (!scene_files.empty())
            open(entry_for(gallery, find_scene(scene_files), for_any_scene(options.scene)));
    } catch (const Refusal& refusal) {
        print(refusal.diagnostic);
        return say(refusal.diagnostic.cause);
    }
    controls.gallery = false;
    if (model) {
        SceneRequest request = scene.request();
        request.options.mesh = model->string();
        scene.vary(std::move(request));
    }
    if (image && scene.pending())
        dropped_image_ = image;
    else if (image)
        use_image(*image);
}

void WindowState::use_image(const fs::path& image) {
    const auto sampler = plan() ? picture_sampler(*plan()) : std::nullopt;
    if (!sampler) return say("This scene's shaders read no sampler2D that could take the image");
    SceneRequest request = scene.request();
    std::erase_if(request.options.textures,
                  [&](const std::string& given) { return given.starts_with(*sampler + '='); });
    request.options.textures.push_back(*sampler + '=' + image.string());
    scene.vary(std::move(request));
    say(fmt::format("{} now reads {}", *sampler, image.filename().string()));
}

void WindowState::choose_view(View view) {
    if (const std::string reason = why_not(view); !reason.empty()) return say(reason);
    const Api before = inspected_api();
    controls.view = view;
    controls.gallery = false;
    if (inspected_api() != before) captured_for.reset();
}

void WindowState::jump_to_next_difference() {
    const ImageView* gl = shown_values(Api::gl);
    const ImageView* vk = shown_values(Api::vk);
    if (!gl || !vk) return say("It takes both APIs' pictures to find a difference");
    if (controls.marked && (controls.marked->x >= gl->width || controls.marked->y >= gl->height))
        controls.marked.reset();
    controls.marked = next_difference(*gl, *vk, controls.marked);
    if (!controls.marked) return say("No pixel differs");
    controls.clock.playing = controls.clock.playing && !moves();
    controls.zoom = {std::max(controls.zoom.scale.value_or(0), 32.0F), glm::vec2(*controls.marked) + 0.5F};
}

void WindowState::toggle_geometry_stage() {
    SceneRequest request = scene.request();
    if (!request.options.without_geometry_stage && !has_geometry_stage())
        return say("This scene has no geometry stage");
    request.options.without_geometry_stage = !request.options.without_geometry_stage;
    scene.vary(std::move(request));
}

void WindowState::toggle_timeline() {
    if (presenting != Api::vk) return say("The timeline needs Vulkan: OpenGL hides its swapchain");
    pacing.timed = !pacing.timed;
    timeline = {};
    // A scene that plays waits for the device in each frame, which would hide every other wait.
    if (pacing.timed && moves()) controls.clock.playing = false;
    controls.gallery = false;
}

void WindowState::toggle_convention(Convention convention) {
    SceneRequest request = scene.request();
    request.conventions = request.conventions.with(convention, !request.conventions.has(convention));
    scene.vary(std::move(request));
}

void WindowState::choose_route(Via via) {
    SceneRequest request = scene.request();
    request.options.via = via;
    scene.vary(std::move(request));
}

void WindowState::restart_time() {
    controls.clock.elapsed = 0;
}

void WindowState::save_screenshots() {
    if (!pictures.drawn()) return say("There is no picture to save yet");
    try {
        const std::string saved = write_screenshots(pictures, options.out, scene_name());
        fmt::print("saved {}\n", saved);
        std::fflush(stdout);
        say("Saved " + saved);
    } catch (const MachineError& error) {
        print(Diagnostic{.id = "not-saved", .cause = error.what()});
        say(error.what());
    }
}

void WindowState::copy(std::string text) {
    fmt::print("{}{}", text, text.ends_with('\n') ? "" : "\n");
    std::fflush(stdout);
    wanted_clipboard = std::move(text);
    say("Copied to the clipboard");
}

void WindowState::say(std::string text) {
    notice = Notice{std::move(text), std::chrono::steady_clock::now() + std::chrono::seconds(3)};
}

}  // namespace gsplay::window
