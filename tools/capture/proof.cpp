#include "tools/capture/proof.hpp"

#include "common/base/files.hpp"
#include "common/base/limits.hpp"
#include "common/image/pixels.hpp"
#include "common/image/png.hpp"
#include "tools/capture/values.hpp"
#include "tools/inspect/experiment.hpp"

namespace gsplay::capture {
namespace {

Image read_shown(const std::filesystem::path& file) {
    return converted(decode_png(read_file(file, limits::image_file_bytes), {file}).view(), 4,
                     ChannelType::u8);
}

}  // namespace

Proof prove(Session& session, const Plan& plan, const std::filesystem::path& shown_file) {
    const auto picture_after = [&](std::optional<std::size_t> last_draw) {
        session.draw_frame({}, {.last_draw = last_draw});
        return session.read(Api::gl, plan.screen);
    };
    const Image shown = read_shown(shown_file);
    const Image drawn = picture_after({});
    Proof proof{difference(shown.view(), drawn.view()), count_drawn(shown.view(), plan.clear)};
    if (proof.difference.beyond_tolerance == 0 || !proof.difference.worst || plan.draws.empty()) return proof;

    const glm::ivec2 pixel = *proof.difference.worst;
    const auto is_final_after = [&](std::size_t draw) {
        return channels_at(picture_after(draw).view(), pixel) == channels_at(drawn.view(), pixel);
    };
    std::size_t first = 0;
    for (std::size_t last = plan.draws.size() - 1; first < last;)
        if (const std::size_t middle = (first + last) / 2; is_final_after(middle))
            last = middle;
        else
            first = middle + 1;
    if (count_drawn(drawn.view().part(pixel, {1, 1}), plan.clear) > 0 || first > 0)
        proof.draw = inspection::draw_numbers(plan).at(first).draw;
    return proof;
}

scene::Value probe_of(const std::filesystem::path& shown_file, glm::ivec2 pixel) {
    const std::array<double, 4> color = channels_at(read_shown(shown_file).view(), pixel);
    Value probe;
    probe.set("at", list_of(std::array{pixel.x, pixel.y}, whole));
    probe.set("color", list_of(std::span(color).first(3),
                               [](double channel) { return real(static_cast<float>(channel)); }));
    return probe;
}

}  // namespace gsplay::capture
