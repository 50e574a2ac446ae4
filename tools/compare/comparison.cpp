#include "tools/compare/comparison.hpp"

#include <fmt/core.h>

#include "common/image/pixels.hpp"
#include "common/image/png.hpp"
#include "tools/compare/frames.hpp"
#include "tools/compare/golden.hpp"

namespace gsplay {
namespace {

class SceneComparison {
public:
    SceneComparison(const Plan& plan, const ComparedImages& images, const FrameOutput& gl,
                    const FrameOutput& vk, const CompareOptions& options, SceneResult& result)
        : options_(options),
          plan_(plan),
          result_(result),
          images_(images),
          gl_(gl),
          vk_(vk),
          found_(compare_frames(plan, images, gl, vk)) {}

    Symptom run() {
        result_.worsen(found_.verdict, place_of(found_));
        result_.diagnostics.add(found_.captures.notes);
        for (std::size_t index = 0; index < images_.size(); ++index) add_image(index);

        const Alpha alpha = images_.front().threshold.alpha;
        result_.drawn = count_drawn(gl_.images.front().view(), plan_.clear, alpha);
        const bool blank = is_blank(plan_, gl_.images.front().view(), vk_.images.front().view(), alpha,
                                    found_.captures.vertices);
        if (!options_.golden.empty() && !options_.update) compare_with_golden();
        if (options_.update && !blank && result_.verdict >= Verdict::close) {
            result_.golden = "updated";
            result_.pictures.push_back({options_.golden, encode_golden(plan_, images_, gl_), "", "stored"});
        }
        if (blank && result_.verdict > Verdict::blank) return Symptom::blank;
        return result_.verdict == Verdict::different && differs_in_lone_pixels() ? Symptom::lone_pixels
                                                                                 : Symptom::none;
    }

private:
    /// Whether the frames are different only in lone pixels, which are a small part of what was drawn.
    [[nodiscard]] bool differs_in_lone_pixels() const {
        if (!found_.fails() || found_.captures.beyond_tolerance > 0) return false;
        for (std::size_t index = 0; index < images_.size(); ++index) {
            const Image& gl = gl_.images[index];
            const std::size_t pixels = index == 0 ? *result_.drawn : gl.bytes.size() / gl.pixel_bytes();
            if (found_.images[index].beyond_tolerance > pixels / 20 ||
                !only_lone_pixels_differ(gl.view(), vk_.images[index].view(), images_[index].threshold))
                return false;
        }
        return true;
    }

    /// Empty where the screen decides.
    [[nodiscard]] std::string place_of(const FrameDifference& found) const {
        if (const std::optional<std::size_t> image = found.deciding_image)
            return *image == 0 ? "" : "in the target " + images_[*image].name;
        if (found.fails())
            return fmt::format("{} of the captured vertices differ", found.captures.beyond_tolerance);
        return found.differing() == 0
                   ? ""
                   : fmt::format("{} of the captured vertices differ by rounding", found.captures.differing);
    }

    void add_image(std::size_t index) {
        const ComparedImage& image = images_[index];
        result_.targets.push_back({image.name, found_.images[index]});
        for (const Probe& probe : plan_.probes)
            for (const Api api : {Api::gl, Api::vk}) {
                if (probe.target != image.target || image.stencil || (api == Api::gl && plan_.vulkan_only))
                    continue;
                std::optional<Diagnostic> failure =
                    check_probe(probe, (api == Api::gl ? gl_ : vk_).images[index].view());
                if (!failure) continue;
                failure->reporter = name_of(api);
                result_.worsen(Verdict::wrong, fmt::format("on {}, {}", name_of(api), failure->cause));
                result_.diagnostics.add(*failure);
            }
        if (index == 0 || found_.images[index].differing > 0)
            add_pictures(index, gl_, vk_, {"gl", "vk", "diff"});
    }

    void fail_golden(const char* state, const std::string& cause) {
        result_.golden = state;
        result_.worsen(Verdict::different, cause);
        result_.diagnostics.error(fmt::format("golden-{}", state), {options_.golden}, cause,
                                  "If the new picture is right, store it with --update.");
    }

    void compare_with_golden() {
        if (std::error_code error; !std::filesystem::exists(options_.golden, error))
            return fail_golden("missing", "the golden picture is missing");
        const Golden golden = read_golden(options_.golden, plan_, images_, gl_);
        if (!golden.misfit.empty()) return fail_golden("differs", golden.misfit);
        if (golden.screen_only)
            result_.notes.warning(
                "golden-screen-only", {options_.golden},
                "the golden picture has only the screen, and not the scene's targets or captured vertices",
                "Store it again with --update.");
        result_.golden = "matches";
        for (const Api api : {Api::gl, Api::vk}) {
            if (api == Api::gl && plan_.vulkan_only) continue;
            if (api == Api::vk && !plan_.vulkan_only && (found_.fails() || found_.differing() == 0)) return;
            const FrameOutput& drawn = api == Api::gl ? gl_ : vk_;
            const FrameDifference found = compare_frames(plan_, images_, golden.frame, drawn);
            const std::string place = place_of(found);
            const std::string cause =
                !place.empty()
                    ? fmt::format("{}'s frame is off the golden one: {}", name_of(api), place)
                    : fmt::format("{}'s picture is off the golden one by up to {:g}, in {} of its pixels",
                                  name_of(api), found.images.front().max_delta,
                                  found.images.front().differing);
            result_.worsen(found.verdict, cause);
            if (!found.fails()) continue;
            if (found.deciding_image)
                add_pictures(*found.deciding_image, golden.frame, drawn, {"golden", "drawn", "changes"});
            return fail_golden("differs", cause);
        }
    }

    /// One image of two frames, and the picture of their difference.
    void add_pictures(std::size_t index, const FrameOutput& a, const FrameOutput& b,
                      const std::array<const char*, 3>& roles) {
        if (!options_.picture_file) return;
        const ComparedImage& image = images_[index];
        const auto add = [&](const char* role, std::string bytes) {
            result_.pictures.push_back(
                {options_.picture_file(image, role), std::move(bytes), image.name, role});
        };
        const Image& first = a.images[index];
        const Image& second = b.images[index];
        add(roles[0], encode_png(first.view(), image.threshold.alpha));
        add(roles[1], first == second ? result_.pictures.back().bytes
                                      : encode_png(second.view(), image.threshold.alpha));
        add(roles[2], encode_png(difference_picture(first.view(), second.view(), image.threshold).view()));
    }

    const CompareOptions& options_;
    const Plan& plan_;
    SceneResult& result_;
    const ComparedImages& images_;
    const FrameOutput& gl_;
    const FrameOutput& vk_;
    FrameDifference found_;
};

}  // namespace

Symptom compare_drawn_frame(Session& session, const Plan& plan, const ImageView& gl_screen,
                            const ImageView& vk_screen, const CompareOptions& options, SceneResult& result) {
    const ComparedImages images = compared_images(plan, options.tolerance, options.alpha);
    FrameOutput gl;
    FrameOutput vk;
    session.for_each([&](Api api, Renderer& /*renderer*/) {
        (api == Api::gl ? gl : vk) =
            read_output(session, api, plan, images, api == Api::gl ? gl_screen : vk_screen);
    });
    return SceneComparison(plan, images, plan.vulkan_only ? vk : gl, vk, options, result).run();
}

}  // namespace gsplay
