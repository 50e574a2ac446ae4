
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstring>

#include "common/image/pixels.hpp"
#include "tools/compare/frames.hpp"

namespace gsplay {
namespace {

bool has_probed_colour(const Probe& probe, const std::array<double, 4>& found) {
    // A colour that is one whole step away must pass, though neither 1/255 nor the colour is exact in a
    // float.
    constexpr double slack = 1e-6;
    for (std::size_t channel = 0; channel < probe.color.size(); ++channel) {
        const double miss = std::abs(static_cast<float>(found.at(channel)) - probe.color[channel]);
        if (std::isnan(miss) || miss > probe.tolerance + slack) return false;
    }
    return true;
}

}  // namespace

std::optional<Diagnostic> check_probe(const Probe& probe, const ImageView& picture) {
    if (probe.x < 0 || probe.y < 0 || probe.width < 1 || probe.height < 1 ||
        probe.width > picture.width - probe.x || probe.height > picture.height - probe.y)
        return Diagnostic{"probe-failed", probe.where,
                          fmt::format("the probe at ({}, {}) reaches outside the {}x{} picture", probe.x,
                                      probe.y, picture.width, picture.height)};

    const std::size_t size = picture.pixel_bytes();
    for (int y = probe.y; y < probe.y + probe.height; ++y) {
        const std::uint8_t* pixel = picture.row(y) + probe.x * size;
        const std::size_t bytes = probe.width * size;
        if (y > probe.y && std::memcmp(pixel, pixel - picture.stride, bytes) == 0) continue;
        for (int x = probe.x; x < probe.x + probe.width; ++x, pixel += size) {
            if (x > probe.x && std::memcmp(pixel, pixel - size, size) == 0) continue;
            const std::array<double, 4> found = channels_at(picture, {x, y});
            if (has_probed_colour(probe, found)) continue;
            return Diagnostic{"probe-failed", probe.where,
                              fmt::format("pixel ({}, {}) is [{:.4g}], and the probe expects [{:.4g}]", x, y,
                                          fmt::join(found.begin(), found.begin() + probe.color.size(), ", "),
                                          fmt::join(probe.color, ", "))};
        }
    }
    return std::nullopt;
}

}  // namespace gsplay
