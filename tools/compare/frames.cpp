#include "tools/compare/frames.hpp"

#include <algorithm>

#include "common/image/pixels.hpp"

namespace gsplay {

FrameDifference compare_frames(const Plan& plan, const ComparedImages& images, const FrameOutput& a,
                               const FrameOutput& b) {
    FrameDifference found{.captures = compare_captures(plan, a.captures, b.captures)};
    for (std::size_t index = 0; index < images.size(); ++index) {
        const Difference& image = found.images.emplace_back(
            difference(a.images[index].view(), b.images[index].view(), images[index].threshold));
        found.pixels.add(image);
        if (const Verdict verdict = verdict_of(image, images[index].max_pixels); verdict < found.verdict) {
            found.verdict = verdict;
            found.deciding_image = index;
        }
    }
    if (const Verdict verdict = verdict_of({found.captures.differing, found.captures.beyond_tolerance}, 0);
        verdict < found.verdict) {
        found.verdict = verdict;
        found.deciding_image.reset();
    }
    return found;
}

bool should_draw_something(const Plan& plan) {
    return !plan.draws.empty() && plan.probes.empty();
}

bool only_captures(const Plan& plan) {
    return !plan.buffers.empty() && !plan.draws.empty() &&
           std::ranges::all_of(plan.draws, [](const Draw& draw) { return draw.state.discard; });
}

bool is_blank(const Plan& plan, const ImageView& a, const ImageView& b, Alpha alpha,
              std::size_t captured_vertices) {
    if (!should_draw_something(plan) || (captured_vertices > 0 && only_captures(plan))) return false;
    // Row by row from the middle, where a picture that is not blank soon shows it.
    for (int y = 0; y < a.height; ++y)
        for (const ImageView* picture : {&a, &b})
            if (count_drawn(picture->part({0, (y + a.height / 2) % a.height}, {a.width, 1}), plan.clear,
                            alpha) > 0)
                return false;
    return true;
}

}  // namespace gsplay
