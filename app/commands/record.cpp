#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <future>
#include <nlohmann/json.hpp>

#include "app/catalogue.hpp"
#include "app/commands/commands.hpp"
#include "app/report/console.hpp"
#include "app/report/outputs.hpp"
#include "app/report/progress.hpp"
#include "app/system/ffmpeg.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/staged_files.hpp"
#include "common/base/text.hpp"
#include "common/image/pixels.hpp"
#include "common/image/png.hpp"
#include "tools/compare/judging.hpp"
#include "tools/json.hpp"
#include "tools/session.hpp"

namespace gsplay::commands {
namespace {

namespace fs = std::filesystem;

enum class FilmKind { pngs, gif, mp4 };

constexpr int most_recorded_frames = 1'000'000;
/// ffmpeg holds every frame of a GIF until it has chosen the palette.
constexpr double most_gif_pixels = 1e9;

struct Film {
    FilmKind kind = FilmKind::pngs;
    fs::path out{};
    double rate = 0;
    int frames = 0;

    /// "spin.png" gives "spin-0000.png", "spin%03d.png" gives "spin000.png", and a folder holds "0000.png".
    [[nodiscard]] fs::path file(int frame) const {
        if (kind != FilmKind::pngs) return out;
        const auto digits = std::max<std::size_t>(std::to_string(frames - 1).size(), 4);
        if (!out.has_extension()) return out / fmt::format("{:0{}}.png", frame, digits);
        std::string name = out.stem().string();
        const std::size_t sign = name.find('%');
        const std::size_t end = name.find_first_not_of("0123456789", sign + 1);
        if (sign != std::string::npos && end != std::string::npos && name[end] == 'd' && end - sign <= 3)
            name.replace(sign, end - sign + 1,
                         fmt::format("{:0{}}", frame, std::max(std::atoi(&name[sign + 1]), 1)));
        else
            name += fmt::format("-{:0{}}", frame, digits);
        return out.parent_path() / (name + out.extension().string());
    }
};

Film film_for(const Options& options) {
    const std::string extension = lower_case_extension(options.out);
    if (!extension.empty() && extension != ".png" && extension != ".gif" && extension != ".mp4")
        refuse("bad-usage", {options.out},
               "an animation is saved as .gif, .mp4, numbered .png files or a folder");
    if (options.frames && options.duration) refuse("bad-usage", {}, "give --frames or --duration, not both");
    const FilmKind kind = extension == ".gif"   ? FilmKind::gif
                          : extension == ".mp4" ? FilmKind::mp4
                                                : FilmKind::pngs;
    // A GIF counts time in hundredths of a second, and players slow down any frame shorter than two.
    const double rate = options.fps.value_or(kind == FilmKind::gif ? 25 : 30);
    if (kind == FilmKind::gif && rate > 50)
        refuse("bad-usage", {options.out}, "a GIF plays at most 50 frames a second",
               "Lower --fps, or save an .mp4.");
    const double frames = options.frames ? *options.frames : std::round(options.duration.value_or(4) * rate);
    if (frames > most_recorded_frames)
        refuse("past-limit", {},
               fmt::format("{} frames are more than the limit of {}", frames, most_recorded_frames));
    return {kind, options.out, rate, std::max(static_cast<int>(frames), 1)};
}

/// The signature and the size of a PNG file. Empty for any other file.
std::string png_header(const fs::path& file) {
    std::string header(24, '\0');
    if (std::error_code error; fs::is_regular_file(file, error))
        std::ifstream(file, std::ios::binary).read(header.data(), std::ssize(header));
    return header.starts_with("\x89PNG") ? header : "";
}

/// What a longer recording under the same name has left, and this one does not replace. A recording is an
/// unbroken run of pictures of one size from frame 0, with as many digits as its length needs.
FileSet frames_left_over(const Film& film) {
    FileSet left;
    const auto add_run = [&](const Film& earlier, int first) {
        const std::string header = png_header(earlier.file(0));
        if (header.empty() || png_header(earlier.file(earlier.frames - 1)) != header) return;
        for (int frame = first; png_header(earlier.file(frame)) == header; ++frame)
            left.insert(earlier.file(frame));
    };
    if (film.kind != FilmKind::pngs) return left;
    add_run(film, film.frames);
    for (const int frames : {10'001, 100'001})
        if (const Film longer{.out = film.out, .frames = frames};
            frames > film.frames && longer.file(0) != film.file(0))
            add_run(longer, 0);
    return left;
}

std::vector<std::string> ffmpeg_options(FilmKind kind) {
    if (kind == FilmKind::gif)
        return {"-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=5", "-f",
                "gif"};
    // Players want an even size, and guess the colours wrongly unless they are told.
    return {"-vf",
            "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p",
            "-colorspace",
            "bt709",
            "-color_primaries",
            "bt709",
            "-color_trc",
            "iec61966-2-1",
            "-crf",
            "18",
            "-movflags",
            "+faststart",
            "-f",
            "mp4"};
}

/// Steps a loaded plan at the film's rate, and sets the APIs' pictures side by side.
class FilmCamera {
public:
    FilmCamera(Session& session, const Plan& plan, std::vector<Api> apis, double start, double rate)
        : session_(session), plan_(plan), apis_(std::move(apis)), start_(start), rate_(rate) {}

    [[nodiscard]] ImageLayout layout() const {
        const TextureShape& shape = plan_.targets[plan_.screen].shape;
        return {shape.width * static_cast<int>(apis_.size()), shape.height};
    }

    /// Frames must be asked for in order. A plan with history also draws those of the fixed rate between.
    Image shoot(int frame) {
        const double elapsed = frame / rate_;
        const auto index = static_cast<int>(elapsed * fixed_frame_rate + 1e-6);
        if (!plan_.has_history) draw({.time = start_ + elapsed, .time_step = 1 / rate_, .index = index});
        for (; plan_.has_history && next_index_ <= index; ++next_index_)
            draw({.time = start_ + next_index_ / fixed_frame_rate, .index = next_index_});

        Image whole(layout());
        for (const Api api : apis_) session_.require(api).start_read(plan_.screen);
        for (std::size_t side = 0; side < apis_.size(); ++side) {
            const ImageView view = session_.require(apis_[side]).finish_read(plan_.screen);
            for (int y = 0; y < view.height; ++y)
                std::memcpy(whole.row(y) + side * view.row_bytes(), view.row(y), view.row_bytes());
        }
        return whole;
    }

private:
    void draw(const FrameInput& input) {
        const Frame frame = evaluate(plan_, input);
        session_.for_each([&](Api, Renderer& renderer) { renderer.draw(frame, {}); });
    }

    Session& session_;
    const Plan& plan_;
    std::vector<Api> apis_;
    double start_;
    double rate_;
    int next_index_ = 0;
};

/// Each frame is encoded while the next is drawn. Returns whether any had more than the clear colour.
bool shoot_film(const Film& film, FilmCamera& camera, const Plan& plan) {
    const ImageLayout layout = camera.layout();
    if (film.kind == FilmKind::gif && 1.0 * film.frames * layout.width * layout.height > most_gif_pixels)
        refuse("past-limit", {film.out}, "a GIF may have a thousand million pixels in all its frames",
               "Lower --size or --duration, or save an .mp4.");
    std::optional<system::Ffmpeg> ffmpeg;
    if (film.kind != FilmKind::pngs) ffmpeg.emplace(layout, film.rate, ffmpeg_options(film.kind));

    bool drawn = false;
    ProgressLine progress;
    StagedFiles staged;
    std::future<void> encoding;
    for (int frame = 0; frame < film.frames; ++frame) {
        progress.show(frame, film.frames, film.file(frame).string());
        Image picture = camera.shoot(frame);
        drawn = drawn || count_drawn(picture.view(), plan.clear) > 0;
        if (encoding.valid()) encoding.get();
        encoding = std::async(std::launch::async, [&, frame, picture = std::move(picture)] {
            if (ffmpeg) return ffmpeg->add(picture);
            staged.add(film.file(frame), encode_png(picture.view()));
        });
    }
    encoding.get();
    if (ffmpeg) staged.add(film.out, ffmpeg->finish());
    staged.commit();
    return drawn;
}

void print_film(const Film& film, const ImageLayout& layout, const Options& options) {
    const std::string first = film.file(0).string();
    const std::string last = film.file(film.frames - 1).string();
    if (options.json)
        return fmt::print("{}", json_text({{"first_file", first},
                                           {"last_file", last},
                                           {"frames", film.frames},
                                           {"fps", film.rate},
                                           {"size", {layout.width, layout.height}}}));
    fmt::print("{}: {} of {}x{} at {:g} a second\n", first == last ? first : first + " to " + last,
               counted(film.frames, "frame"), layout.width, layout.height, film.rate);
}

}  // namespace

Exit record(const Options& options) {
    const Film film = film_for(options);
    const SceneRef ref = find_scene(options.arguments);
    const FileSet left_over = frames_left_over(film);
    InputFiles inputs({ref}, options.scene);
    for (int frame = 0; frame < (film.kind == FilmKind::pngs ? film.frames : 1); ++frame)
        inputs.refuse_to_overwrite(film.file(frame));
    for (const fs::path& file : left_over) inputs.refuse_to_overwrite(file);

    Session session({options.device, options.api != Api::vk, options.api != Api::gl});
    const std::vector<Api> apis = options.api ? std::vector{*options.api} : std::vector{Api::gl, Api::vk};
    for (const Api api : apis) static_cast<void>(session.require(api));

    Loaded loaded = session.load(ref, options.scene, options.conventions);
    if (!loaded.plan && !loaded.diagnostics.failed())
        loaded.diagnostics.error("no-picture", {ref.files.front()}, "this test has no picture to record");
    const Exit loading = report(loaded.diagnostics, options);
    if (loading == Exit::no_answer) return loading;
    const Plan& plan = *loaded.plan;
    if (!plan.animated && !plan.has_history)
        print_note("this scene does not move, so all its frames are alike");

    FilmCamera camera(session, plan, apis, options.time.value_or(0), film.rate);
    const bool blank = !shoot_film(film, camera, plan) && should_draw_something(plan);
    for (const fs::path& file : left_over) fs::remove(file);
    print_film(film, camera.layout(), options);
    Diagnostics found;
    if (blank)
        found.warning("blank", {ref.files.front()}, "nothing was drawn in any frame",
                      "`gsplay emitted` says why.");
    session.collect_validation(found);
    return std::max({loading, report(found, options), blank ? Exit::no : Exit::yes});
}

}  // namespace gsplay::commands
