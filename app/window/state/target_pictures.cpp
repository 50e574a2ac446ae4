#include "app/window/state/target_pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/image/pixels.hpp"
#include "tools/inspect/experiment.hpp"

namespace gsplay::window {
namespace {

/// Every device takes a picture of this side.
constexpr int longest_sheet_side = 4096;

/// Where what a draw puts into one of its attachments ends up: samples are resolved, and a working copy is
/// taken back.
TargetChoice destination_of(const Plan& plan, std::size_t draw, std::size_t attachment) {
    for (std::size_t step = inspection::step_of(plan, draw) + 1; step < plan.steps.size(); ++step) {
        const auto* copy = std::get_if<Copy>(&plan.steps[step]);
        if (copy == nullptr || copy->from != attachment) continue;
        if (copy->ends_pass || plan.targets[copy->to].samples < plan.targets[attachment].samples)
            return {draw, copy->to, false, copy->part ? copy->part->to.level : 0};
    }
    return {draw, attachment};
}

/// The channels that red, green and blue are made of.
std::array<int, 3> shown_channels(const ImageLayout& image, const TargetLook& look) {
    if (!look.channel && image.channels >= 3) return {0, 1, 2};
    const int channel = std::min(look.channel.value_or(0), image.channels - 1);
    return {channel, channel, channel};
}

}  // namespace

Sheet::Sheet(glm::ivec2 size, int layers, std::optional<int> layer)
    : first(std::clamp(layer.value_or(0), 0, layers - 1)),
      count(layer ? 1 : layers),
      columns(static_cast<int>(std::ceil(std::sqrt(count)))) {
    if (count > 1) stride = (std::max(size.x, size.y) * columns - 1) / longest_sheet_side + 1;
    cell = glm::max(size / stride, 1);
}

std::optional<std::pair<int, glm::ivec2>> Sheet::texel_at(glm::ivec2 pixel) const {
    const int index = pixel.y / cell.y * columns + pixel.x / cell.x;
    if (index >= count) return std::nullopt;
    return std::pair(first + index, (pixel - corner(index)) * stride);
}

Image Sheet::arrange(const ImageView& stacked, int layers) const {
    Image sheet(ImageLayout{size().x, size().y, stacked.channels, stacked.type});
    const std::size_t bytes = stacked.pixel_bytes();
    for (int index = 0; index < count; ++index)
        for (int y = 0; y < cell.y; ++y) {
            const std::uint8_t* from =
                stacked.row((layers - 1 - first - index) * (stacked.height / layers) + y * stride);
            std::uint8_t* to = sheet.row(corner(index).y + y) + corner(index).x * bytes;
            if (stride == 1) std::copy_n(from, cell.x * bytes, to);
            for (int x = 0; stride > 1 && x < cell.x; ++x)
                std::copy_n(from + x * bytes * stride, bytes, to + x * bytes);
        }
    return sheet;
}

std::string layer_name(const Target& target, int layer) {
    if (target.shape.kind == TextureKind::cube)
        return std::array{"+X", "-X", "+Y", "-Y", "+Z", "-Z"}.at(layer % 6);
    const char* noun = target.samples > 1                     ? "sample"
                       : target.shape.kind == TextureKind::d3 ? "slice"
                                                              : "layer";
    return fmt::format("{} {}", noun, layer);
}

void TargetPictures::follow(const std::shared_ptr<const Plan>& plan) {
    const bool fits = plan && chosen() && choice_.target < plan->targets.size() &&
                      plan->targets[choice_.target].name == target().name &&
                      plan->targets[choice_.target].is_like(target()) &&
                      (!choice_.last_draw || *choice_.last_draw < plan->draws.size());
    plan_ = plan;
    read_for_.reset();
    if (!fits) clear();
}

void TargetPictures::choose(const TargetChoice& choice) {
    const bool other_image = !chosen() || choice.target != choice_.target ||
                             choice.stencil != choice_.stencil || choice.level != choice_.level;
    choice_ = choice;
    read_for_.reset();
    failure_.clear();
    if (!other_image && chosen()) return;
    sides_ = {};
    developed_.reset();
    has_new_values_ = false;
    look = {.stretched = chosen() && (is_depth(target().shape.format) || is_integer(target().shape.format))};
}

TargetChoice TargetPictures::after_draw(std::size_t draw) const {
    const Pass& pass = inspection::pass_of(*plan_, draw);
    if (choice_.last_draw && &inspection::pass_of(*plan_, *choice_.last_draw) == &pass)
        return {draw, choice_.target, choice_.stencil, choice_.level};
    return destination_of(*plan_, draw, &first_attachment(*plan_, pass) - plan_->targets.data());
}

int TargetPictures::layer_count() const {
    return target().samples > 1 ? target().samples : target().shape.level(choice_.level).layers;
}

bool TargetPictures::shows(std::size_t draw) const {
    if (draw > choice_.last_draw.value_or(draw) || plan_->draws[draw].built_in) return false;
    const auto is_shown = [&](std::size_t attachment) {
        const TargetChoice destination = destination_of(*plan_, draw, attachment);
        return attachment == choice_.target ||
               (destination.target == choice_.target && destination.level == choice_.level);
    };
    const Pass& pass = inspection::pass_of(*plan_, draw);
    return (pass.depth && is_shown(*pass.depth)) || std::ranges::any_of(pass.colors, is_shown);
}

bool TargetPictures::wants_read(const FrameInput& input) const {
    return chosen() && (!read_for_ || !is_same_frame(*plan_, *read_for_, input));
}

void TargetPictures::read(Session& session, const FrameInput& input) {
    read_for_ = input;
    // Otherwise a target that no draw has reached yet would show the last frame's.
    session.for_each([](Api, Renderer& renderer) { renderer.rewind(); });
    session.draw_frame(from_first_frame(input), {.last_draw = choice_.last_draw});
    try {
        for (const Api api : {Api::gl, Api::vk})
            if (session.renderer(api))
                sides_.at(static_cast<std::size_t>(api)).stacked = std::move(
                    read_output(
                        session, api, *plan_,
                        {{.target = choice_.target, .stencil = choice_.stencil, .level = choice_.level}})
                        .images.front());
        has_new_values_ = true;
    } catch (const Refusal& refusal) {
        failure_ = refusal.diagnostic.cause;
    }
}

bool TargetPictures::develop() {
    if (!chosen() || (!has_new_values_ && (!developed_ || developed_ == look))) return false;
    has_new_values_ = false;
    developed_ = look;
    const int layers = layer_count();
    for (Side& side : sides_) {
        if (!side.stacked) continue;
        sheet_ = Sheet({side.stacked->width, side.stacked->height / layers}, layers, look.layer);
        side.arranged = sheet_.arrange(side.stacked->view(), layers);
        side.view = side.arranged.view();
    }
    range_ = look.stretched ? range_of_values() : glm::dvec2(0, 1);
    return true;
}

/// Depth is mostly still at its far end, which would crowd all that was drawn into one grey.
glm::dvec2 TargetPictures::range_of_values() const {
    const bool is_depth_image = is_depth(target().shape.format) && !choice_.stencil;
    glm::dvec2 range(std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest());
    const ImageView& image = *(values(Api::gl) ? values(Api::gl) : values(Api::vk));
    const std::array<int, 3> channels = shown_channels(image, look);
    for (int index = 0; index < sheet_.count; ++index)
        for (int at = 0; at < sheet_.cell.x * sheet_.cell.y; ++at) {
            const std::array<double, 4> texel =
                channels_at(image, sheet_.corner(index) + glm::ivec2(at % sheet_.cell.x, at / sheet_.cell.x));
            for (const int channel : channels)
                if (const double value = texel[channel];
                    std::isfinite(value) && !(is_depth_image && value == 1))
                    range = {std::min(range.x, value), std::max(range.y, value)};
        }
    if (range.x > range.y) return {0, 1};
    if (range.x == range.y) return {std::min(range.x, 0.0), std::max(range.x, 1.0)};
    if (is_depth_image) range.y = std::min(range.y + (range.y - range.x) / 4, 1.0);
    return range;
}

std::string TargetPictures::range_text() const {
    // Stencil is read back as bytes, which are taken for fractions of 255.
    const glm::dvec2 range = range_ * (choice_.stencil ? 255.0 : 1.0);
    return fmt::format("{:.4g} to {:.4g}", range.x, range.y);
}

const ImageView* TargetPictures::values(Api api) const {
    const Side& side = sides_.at(static_cast<std::size_t>(api));
    return side.stacked ? &side.view : nullptr;
}

Image TargetPictures::colours(Api api) const {
    const ImageView& image = *values(api);
    if (image.type == ChannelType::u8 && image.channels == 4 && !look.channel && !look.stretched)
        return Image(image);
    Image shown(ImageLayout{image.width, image.height});
    const std::array<int, 3> channels = shown_channels(image, look);
    std::uint8_t* byte = shown.bytes.data();
    for (int y = 0; y < image.height; ++y)
        for (int x = 0; x < image.width; ++x, byte += 4) {
            const std::array<double, 4> texel = channels_at(image, {x, y});
            bool is_number = true;
            for (int at = 0; at < 3; ++at) {
                const double share = (texel[channels[at]] - range_.x) / (range_.y - range_.x);
                is_number = is_number && !std::isnan(share);
                byte[at] = share >= 1  ? 255
                           : share > 0 ? static_cast<std::uint8_t>(std::lround(share * 255))
                                       : 0;
            }
            if (!is_number) std::ranges::copy(std::array<std::uint8_t, 3>{255, 0, 255}, byte);
            byte[3] = 255;
        }
    return shown;
}

}  // namespace gsplay::window
