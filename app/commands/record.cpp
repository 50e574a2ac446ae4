#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>

#include "app/commands/commands.hpp"
#include "app/commands/tasks.hpp"
#include "app/options/scenes.hpp"
#include "app/report/console.hpp"
#include "app/report/outputs.hpp"
#include "app/system/ffmpeg.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/path_text.hpp"
#include "common/base/staged_files.hpp"
#include "common/base/text.hpp"
#include "common/image/pixels.hpp"
#include "common/image/png.hpp"
#include "tools/compare/frames.hpp"
#include "tools/json.hpp"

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

/// The APIs' pictures, side by side.
Image read_side_by_side(Renderers& renderers, const Plan& plan) {
    const std::vector<Api> apis = renderers.apis();
    const TextureShape& shape = plan.targets[plan.screen].shape;
    Image whole(ImageLayout{shape.width * static_cast<int>(apis.size()), shape.height});
    for (const Api api : apis) renderers.session().require(api).start_read(plan.screen);
    for (std::size_t side = 0; side < apis.size(); ++side) {
        const ImageView view = renderers.session().require(apis[side]).finish_read(plan.screen);
        for (int y = 0; y < view.height; ++y)
            std::memcpy(whole.row(y) + side * view.row_bytes(), view.row(y), view.row_bytes());
    }
    return whole;
}

/// Takes a film's frames in order. Nothing is in its place before `finish`.
class FilmWriter {
public:
    explicit FilmWriter(const Film& film) : film_(film) {}

    void add(const Image& picture) {
        if (frames_ == 0) start(picture);
        progress_.show(frames_, film_.frames, path_text(film_.file(frames_)));
        if (ffmpeg_)
            ffmpeg_->add(picture);
        else
            staged_.add(film_.file(frames_), encode_png(picture.view()));
        ++frames_;
    }

    /// False where frames are missing.
    bool finish() {
        const bool whole = frames_ == film_.frames;
        if (whole && ffmpeg_) staged_.add(film_.out, ffmpeg_->finish());
        if (whole) staged_.commit();
        progress_.clear();
        return whole;
    }

    [[nodiscard]] std::string summary(bool json) const {
        const std::string first = path_text(film_.file(0));
        const std::string last = path_text(film_.file(film_.frames - 1));
        if (json)
            return json_text({{"first_file", first},
                              {"last_file", last},
                              {"frames", film_.frames},
                              {"fps", film_.rate},
                              {"size", {layout_.width, layout_.height}}});
        return fmt::format("{}: {} of {}x{} at {:g} a second\n",
                           first == last ? first : first + " to " + last, counted(film_.frames, "frame"),
                           layout_.width, layout_.height, film_.rate);
    }

private:
    void start(const ImageLayout& layout) {
        layout_ = layout;
        if (film_.kind == FilmKind::gif &&
            1.0 * film_.frames * layout.width * layout.height > most_gif_pixels)
            refuse("past-limit", {film_.out}, "a GIF may have a thousand million pixels in all its frames",
                   "Lower --size or --duration, or save an .mp4.");
        if (film_.kind != FilmKind::pngs) ffmpeg_.emplace(layout, film_.rate, ffmpeg_options(film_.kind));
    }

    const Film& film_;
    ImageLayout layout_;
    int frames_ = 0;
    std::optional<system::Ffmpeg> ffmpeg_;
    StagedFiles staged_;
    ProgressLine progress_;
};

}  // namespace

Reply shoot_film(Renderers& renderers, const Job& job, const Progress& progress) {
    renderers.require_apis();
    Reply reply;
    const Loaded loaded = renderers.load_frame(job.scene, reply.result);
    if (reply.result.verdict == Verdict::error) return reply;
    const Plan& plan = *loaded.plan;
    if (!plan.animated && !plan.has_history)
        print_note("this scene does not move, so all its frames are alike");

    const auto draw = [&](const FrameInput& input) {
        const Frame frame = evaluate(plan, input);
        renderers.session().for_each([&](Api, Renderer& renderer) { renderer.draw(frame, {}); });
    };
    const Film film = film_for(job.options);
    const double start = job.options.time.value_or(0);
    bool drawn = false;
    for (int frame = 0, step = 0; frame < film.frames; ++frame) {
        const double elapsed = frame / film.rate;
        const auto index = static_cast<int>(elapsed * fixed_frame_rate + 1e-6);
        if (!plan.has_history) draw({.time = start + elapsed, .time_step = 1 / film.rate, .index = index});
        // A plan with history also draws the frames of the fixed rate between.
        for (; plan.has_history && step <= index; ++step)
            draw({.time = start + step / fixed_frame_rate, .index = step});
        const Reply shot{.picture = read_side_by_side(renderers, plan)};
        drawn = drawn || count_drawn(shot.picture.view(), plan.clear) > 0;
        progress(shot);
    }
    if (!drawn && should_draw_something(plan)) {
        reply.result.verdict = Verdict::blank;
        reply.result.diagnostics.warning("blank", {job.scene.files.front()}, "nothing was drawn in any frame",
                                         "`gsplay emitted` says why.");
    }
    renderers.add_validation(reply.result);
    return reply;
}

Exit record(const Options& options) {
    const Film film = film_for(options);
    const SceneRef ref = find_scene(options.arguments);
    const FileSet left_over = frames_left_over(film);
    InputFiles inputs({ref}, options.scene);
    for (int frame = 0; frame < (film.kind == FilmKind::pngs ? film.frames : 1); ++frame)
        inputs.refuse_to_overwrite(film.file(frame));
    for (const fs::path& file : left_over) inputs.refuse_to_overwrite(file);

    FilmWriter writer(film);
    Reply reply = Worker().run({Task::record, options, ref}, [&](const Reply& shot) {
        if (!shot.picture.bytes.empty()) writer.add(shot.picture);
    });
    if (writer.finish()) {
        for (const fs::path& file : left_over) fs::remove(file);
        reply.text = writer.summary(options.json);
    }
    return print_reply(reply, options);
}

}  // namespace gsplay::commands
