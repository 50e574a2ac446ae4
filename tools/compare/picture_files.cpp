#include "tools/compare/picture_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "common/base/files.hpp"
#include "common/base/limits.hpp"
#include "common/base/text.hpp"
#include "common/image/animation.hpp"
#include "common/image/pixels.hpp"
#include "common/image/reading.hpp"

namespace gsplay {
namespace {

struct PictureFrames {
    explicit PictureFrames(const std::filesystem::path& file)
        : where{file},
          bytes(read_file(file, limits::image_file_bytes)),
          animation(decode_animation(bytes, where)) {}

    [[nodiscard]] std::size_t count() const { return animation ? animation->frames() : 1; }
    Image next() { return animation ? animation->next() : decode_picture(bytes, where); }

    const Location where;
    const std::string bytes;
    std::optional<Animation> animation;
};

Threshold file_threshold(ChannelType coarser, std::optional<double> max_delta) {
    Threshold threshold{.max_delta = max_delta.value_or(coarser == ChannelType::u16 ? 1 / 257.0 : 1),
                        .alpha = Alpha::keep};
    if (!max_delta && coarser == ChannelType::f32) threshold.rounding = FloatPrecision::half;
    return threshold;
}

/// Brings two pictures to the deeper of their types, with colour and alpha if either has it.
void bring_to_one_layout(Image& a, Image& b) {
    const int channels =
        (std::max(a.channels, b.channels) >= 3 ? 3 : 1) + (a.has_alpha() || b.has_alpha() ? 1 : 0);
    const ChannelType type = std::max(a.type, b.type);
    for (Image* picture : {&a, &b})
        if (picture->channels != channels || picture->type != type)
            *picture = converted(picture->view(), channels, type);
}

/// Empty where the two run alike, to the hundredth of a second that a GIF file can hold.
std::string difference_in_time(const PictureFrames& a, const PictureFrames& b) {
    if (a.count() != b.count())
        return fmt::format("the first has {}, and the second {}", counted(a.count(), "frame"), b.count());
    for (std::size_t frame = 0; a.count() > 1 && frame < a.count(); ++frame)
        if (const double first = a.animation->seconds(frame), second = b.animation->seconds(frame);
            std::abs(first - second) > 0.0099)
            return fmt::format("frame {} lasts {:.3g} s in the first, and {:.3g} s in the second", frame,
                               first, second);
    return {};
}

}  // namespace

FileDifference compare_picture_files(const std::filesystem::path& first, const std::filesystem::path& second,
                                     const Tolerance& tolerance, bool with_picture) {
    PictureFrames left(first);
    PictureFrames right(second);
    const std::size_t frames = std::min(left.count(), right.count());
    FileDifference result;
    for (std::size_t frame = 0; frame < frames; ++frame) {
        std::future<Image> other = std::async(std::launch::async, [&] { return right.next(); });
        Image a = left.next();
        Image b = other.get();
        if (a.width != b.width || a.height != b.height)
            refuse("sizes-differ", {},
                   fmt::format("the sizes differ: {} is {}x{}, and {} is {}x{}", first.string(), a.width,
                               a.height, second.string(), b.width, b.height));
        const Threshold threshold = file_threshold(std::min(a.type, b.type), tolerance.max_delta);
        bring_to_one_layout(a, b);
        const Difference found = difference(a.view(), b.view(), threshold);
        result.pixels.add(found);
        const Verdict verdict = verdict_of(found, tolerance.max_pixels);
        if (frame > 0 && verdict >= result.verdict) continue;
        result.verdict = verdict;
        if (frames > 1 && verdict != Verdict::identical)
            result.reason = fmt::format("first in frame {}", frame);
        if (with_picture) result.picture = difference_picture(a.view(), b.view(), threshold);
    }
    if (std::string timing = difference_in_time(left, right); !timing.empty()) {
        result.verdict = Verdict::different;
        result.reason = std::move(timing);
    }
    return result;
}

}  // namespace gsplay
