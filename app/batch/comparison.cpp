#include "app/batch/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/batch/picture_names.hpp"
#include "common/image/pixels.hpp"
#include "common/image/png.hpp"
#include "common/image/reading.hpp"
#include "tools/compare/feedback.hpp"
#include "tools/compare/judging.hpp"
#include "tools/compare/probes.hpp"

namespace gsplay {
namespace {

struct PicturePair {
    ImageView gl;
    ImageView vk;
    Alpha alpha;
};

class SceneComparison {
public:
    SceneComparison(Studio& studio, const Plan& plan, const PictureNames& names, SceneResult& result)
        : studio_(studio),
          options_(studio.options()),
          plan_(plan),
          names_(names),
          result_(result),
          tolerance_(tolerance_with_options(plan.tolerance, options_)) {}

    /// True where nothing shows in either picture, and something should.
    bool judge(const std::vector<std::size_t>& targets) {
        const std::vector<Alpha> alphas = alpha_of_targets(plan_, studio_.alpha());
        std::vector<PicturePair> pairs;
        for (const std::size_t target : targets) {
            pairs.push_back({studio_.picture(Api::gl, plan_, target), studio_.picture(Api::vk, plan_, target),
                             alphas[target]});
            judge_target(target, pairs.back());
        }
        const bool captures_only = judge_captures();
        const PicturePair& screen = pairs.front();
        result_.drawn = count_drawn(screen.gl, plan_.clear, screen.alpha);
        const bool blank = result_.drawn == std::size_t{0} && should_draw_something(plan_) &&
                           !captures_only && count_drawn(screen.vk, plan_.clear, screen.alpha) == 0;
        if (!options_.golden.empty() && !options_.update) judge_golden(screen);
        if (options_.update && !blank && result_.verdict >= Verdict::close) update_golden(screen);
        return blank && result_.verdict > Verdict::blank;
    }

private:
    void judge_target(std::size_t index, const PicturePair& pair) {
        const std::string name = index == plan_.screen ? "" : plan_.targets[index].name;
        const Difference found = difference(pair.gl, pair.vk, tolerance_, pair.alpha);
        result_.targets.push_back({name, found});
        const Verdict verdict = verdict_of(found, tolerance_);
        const bool tell_where = !name.empty() && verdict != Verdict::identical;
        result_.worsen(verdict, tell_where ? fmt::format("in the target {}", name) : "");

        for (const Probe& probe : plan_.probes)
            if (probe.target == index) judge_probe(probe, pair);

        if (options_.out.empty() || (index != plan_.screen && verdict == Verdict::identical)) return;
        const std::string part =
            index == plan_.screen ? "" : fmt::format(".{}-{}", index, file_name_part(name));
        add_picture(part, name, "gl", encode_png(pair.gl, pair.alpha));
        add_picture(
            part, name, "vk",
            verdict == Verdict::identical ? result_.pictures.back().bytes : encode_png(pair.vk, pair.alpha));
        add_picture(part, name, "diff",
                    encode_png(difference_picture(pair.gl, pair.vk, tolerance_, pair.alpha).view()));
    }

    void judge_probe(const Probe& probe, const PicturePair& pair) {
        for (const Api api : {Api::gl, Api::vk}) {
            std::optional<Diagnostic> failure = check_probe(probe, api == Api::gl ? pair.gl : pair.vk);
            if (!failure) continue;
            failure->reporter = name_of(api);
            result_.worsen(Verdict::wrong, fmt::format("on {}, {}", name_of(api), failure->cause));
            result_.diagnostics.add(*failure);
        }
    }

    /// True for a scene that captured vertices, and was never meant to rasterise any.
    bool judge_captures() {
        if (plan_.buffers.empty()) return false;
        const inspection::FeedbackComparison captures =
            inspection::compare_feedback(studio_.session(), plan_);
        result_.diagnostics.add(captures.notes);
        if (captures.beyond_tolerance > 0)
            result_.worsen(Verdict::different,
                           fmt::format("{} of the captured vertices differ", captures.beyond_tolerance));
        if (captures.differing > 0)
            result_.worsen(Verdict::close,
                           fmt::format("{} of the captured vertices differ by rounding", captures.differing));
        return captures.vertices > 0 &&
               std::ranges::all_of(plan_.draws, [](const Draw& draw) { return draw.state.discard; });
    }

    [[nodiscard]] std::filesystem::path golden_file() const {
        return options_.golden / (names_.golden + ".png");
    }

    void update_golden(const PicturePair& screen) {
        result_.golden = "updated";
        result_.pictures.push_back({golden_file(), encode_png(screen.gl, screen.alpha), "", "stored"});
    }

    void fail_golden(const char* state, const std::string& cause) {
        result_.golden = state;
        result_.worsen(Verdict::different, cause);
        result_.diagnostics.error(fmt::format("golden-{}", state), {golden_file()}, cause,
                                  "If the new picture is right, store it with --update.");
    }

    void judge_golden(const PicturePair& screen) {
        if (std::error_code error; !std::filesystem::exists(golden_file(), error))
            return fail_golden("missing", "the golden picture is missing");
        const Image stored = converted(read_picture(golden_file()).view(), 4, ChannelType::u8);
        if (stored.width != screen.gl.width || stored.height != screen.gl.height)
            return fail_golden(
                "differs", fmt::format("the golden picture is {}x{}, and the scene's is {}x{}", stored.width,
                                       stored.height, screen.gl.width, screen.gl.height));
        result_.golden = "matches";
        for (const Api api : {Api::gl, Api::vk}) {
            const ImageView& drawn = api == Api::gl ? screen.gl : screen.vk;
            const Difference found = difference(stored.view(), drawn, tolerance_, screen.alpha);
            const std::string cause =
                fmt::format("{}'s picture is off the golden one by up to {:g}, in {} of its pixels",
                            name_of(api), found.max_delta, found.differing);
            if (found.differing > 0) result_.worsen(Verdict::close, cause);
            if (found.within(tolerance_)) continue;
            fail_golden("differs", cause);
            if (options_.out.empty()) return;
            add_picture("", "", "golden", encode_png(stored.view(), screen.alpha));
            add_picture(
                "", "", "changes",
                encode_png(difference_picture(stored.view(), drawn, tolerance_, screen.alpha).view()));
            return;
        }
    }

    void add_picture(std::string_view part, const std::string& target, const char* role, std::string bytes) {
        result_.pictures.push_back({options_.out / fmt::format("{}{}-{}.png", names_.out, part, role),
                                    std::move(bytes), target, role});
    }

    Studio& studio_;
    const Options& options_;
    const Plan& plan_;
    const PictureNames& names_;
    SceneResult& result_;
    Tolerance tolerance_;
};

}  // namespace

SceneResult compare_scene(Studio& studio, const SceneRef& ref, const PictureNames& names) {
    if (const Diagnostics missing = studio.missing_apis(); missing.failed()) {
        SceneResult result;
        for (const Diagnostic& error : missing.all()) result.fail(error);
        return result;
    }
    Loaded loaded;
    SceneResult result = studio.load(ref, loaded);
    if (result.verdict == Verdict::passed && loaded.plan && !loaded.scene->only_links) {
        const std::vector<std::size_t> targets = compared_targets(*loaded.plan);
        const Diagnostics unseen_draws = studio.draw(*loaded.plan, targets, result);
        if (SceneComparison(studio, *loaded.plan, names, result).judge(targets))
            judge_blank(studio, loaded.plan, result);
        else
            result.diagnostics.add(unseen_draws);
    }
    studio.add_validation(result);
    if (result.verdict == Verdict::error && result.golden == "updated") {
        result.golden.clear();
        result.pictures.pop_back();
    }
    return result;
}

Tolerance tolerance_with_options(Tolerance tolerance, const Options& options) {
    return {options.max_delta.value_or(tolerance.max_delta),
            options.max_pixels.value_or(tolerance.max_pixels)};
}

}  // namespace gsplay
