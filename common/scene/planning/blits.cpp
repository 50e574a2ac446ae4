#include "common/scene/planning/blits.hpp"

#include <algorithm>
#include <cmath>

namespace gsplay::planning {
namespace {

/// A blit along x or y. `to` rises, and `from` falls where it is mirrored.
struct BlitAxis {
    std::array<int, 2> from;
    std::array<int, 2> to;
    std::array<int, 2> kept{};  ///< The part of `to` that is written.

    [[nodiscard]] bool is_scaled() const { return std::abs(from[1] - from[0]) != to[1] - to[0]; }
    [[nodiscard]] bool is_plain() const { return from[1] - from[0] == to[1] - to[0]; }
    [[nodiscard]] bool is_empty() const { return kept[0] >= kept[1] || from[0] == from[1]; }
};

BlitAxis clipped_axis(BlitAxis axis, int source_size, int lowest, int highest) {
    auto& [from, to, kept] = axis;
    if (to[0] > to[1]) {
        std::swap(to[0], to[1]);
        std::swap(from[0], from[1]);
    }
    if (from[0] == from[1]) return axis;
    const double scale = static_cast<double>(to[1] - to[0]) / (from[1] - from[0]);
    for (const int end : {0, 1}) {
        const int inside = std::clamp(from.at(end), 0, source_size);
        to.at(end) += static_cast<int>(std::lround((inside - from.at(end)) * scale));
        from.at(end) = inside;
    }
    kept = {std::max(to[0], lowest), std::min(to[1], highest)};
    // To cut a scaled blit short would move its texels, so all of it is made, and a part is kept.
    if (axis.is_scaled()) return axis;
    const int direction = from[1] > from[0] ? 1 : -1;
    for (const int end : {0, 1}) from.at(end) += (kept.at(end) - to.at(end)) * direction;
    to = kept;
    return axis;
}

Box box_between(const std::array<int, 2>& x, const std::array<int, 2>& y) {
    return {x[0], y[0], x[1] - x[0], y[1] - y[0]};
}

/// A box in one layer of one of the plan's targets.
struct Patch {
    std::size_t target = 0;
    Region region{};
};

class BlitWriter {
public:
    BlitWriter(StepWriter& steps, const scene::Blit& blit, const scene::Surface& to, bool converts_srgb)
        : steps_(steps),
          blit_(blit),
          to_{to.target, to.level, to.layer.value_or(0)},
          source_(steps.target(blit.from.target)),
          destination_(steps.target(to.target)),
          converts_srgb_(converts_srgb) {}

    void write(std::optional<Box> scissor) {
        const Box source = whole_region(source_.shape, blit_.from.level).box;
        const Box whole = whole_region(destination_.shape, to_.level).box;
        const Box from = blit_.from_box.value_or(source);
        const Box to = blit_.to_box.value_or(whole);
        const Box clip = scissor.value_or(whole);
        const auto end_of = [](int start, int length, int most) {
            return static_cast<int>(std::min<std::int64_t>(std::int64_t{start} + length, most));
        };
        const BlitAxis x =
            clipped_axis({{from.x, from.x + from.width}, {to.x, to.x + to.width}}, source.width,
                         std::max(clip.x, 0), end_of(clip.x, clip.width, whole.width));
        const BlitAxis y =
            clipped_axis({{from.y, from.y + from.height}, {to.y, to.y + to.height}}, source.height,
                         std::max(clip.y, 0), end_of(clip.y, clip.height, whole.height));
        if (x.is_empty() || y.is_empty()) return;
        write({blit_.from.target,
               {box_between(x.from, y.from), blit_.from.level, blit_.from.layer.value_or(0)}},
              box_between(x.to, y.to), box_between(x.kept, y.kept), x.is_plain() && y.is_plain());
    }

private:
    [[nodiscard]] Format stored(const Target& target) const {
        return converts_srgb_ ? target.shape.format : without_srgb(target.shape.format);
    }

    [[nodiscard]] Patch destination(const Box& box) const {
        return {to_.target, {box, to_.level, *to_.layer}};
    }

    void copy(const Patch& from, const Patch& to, CopiedPart::Way way = CopiedPart::Way::bits) {
        steps_.copy({from.target, to.target, CopiedPart{from.region, to.region, way}});
    }

    void write(Patch from, const Box& to, const Box& kept, bool is_plain) {
        // Vulkan converts no depth in a blit, so that stays in the source's format until it is drawn.
        const bool converts_depth = is_depth(source_.shape.format) && stored(source_) != stored(destination_);
        const Format blitted = stored(converts_depth ? source_ : destination_);
        const bool same_bits = is_plain && stored(source_) == blitted &&
                               is_1d(source_.shape.kind) == is_1d(destination_.shape.kind);
        const bool copies_all_planes =
            !converts_depth && (!has_stencil(blitted) || (blit_.depth && blit_.stencil));
        const bool is_apart = from.target != to_.target;
        if (same_bits && copies_all_planes && is_apart && source_.samples == destination_.samples)
            return copy(from, destination(to));

        // Vulkan keeps three channels as four, and a copy would bring an alpha that is not 1.
        const bool drops_alpha = with_alpha(stored(destination_)) != stored(destination_) &&
                                 info(source_.shape.format).channels() == 4;
        const bool needs_draws = destination_.samples > 1 || !copies_all_planes || drops_alpha;
        const CopiedPart::Way way = same_bits                        ? CopiedPart::Way::bits
                                    : blit_.filter == Filter::linear ? CopiedPart::Way::linear
                                                                     : CopiedPart::Way::nearest;
        from = readable(from);
        // lavapipe blits into the first slice of a 3D image, whichever it is given.
        const bool into_slice = destination_.shape.kind == TextureKind::d3;
        if (!needs_draws && is_apart && !into_slice && to == kept &&
            stored(destination_) == destination_.shape.format)
            return copy(from, destination(to), way);

        TextureShape shape = to_.within(destination_.shape);
        shape.format = drops_alpha ? with_alpha(blitted) : blitted;
        const Patch scaled{steps_.working_copy("blitted", {shape.kind, shape.format, to.width,
                                                           is_1d(shape.kind) ? 1 : to.height}),
                           {{0, 0, to.width, is_1d(shape.kind) ? 1 : to.height}}};
        copy(from, scaled, way);
        const Patch part{scaled.target,
                         {{kept.x - to.x, is_1d(shape.kind) ? 0 : kept.y - to.y, kept.width, kept.height}}};
        if (!needs_draws) return copy(part, destination(kept));
        const std::size_t placed = steps_.working_copy("placed", shape);
        copy(part, {placed, {kept}});
        draw(placed, kept);
    }

    /// With one sample, and in a format that converts as the blit should.
    Patch readable(Patch from) {
        TextureShape shape = scene::Surface{0, from.region.level, 0}.within(source_.shape);
        shape.format = stored(source_);
        if (shape.format != source_.shape.format) {
            const std::size_t unconverted = steps_.working_copy("unconverted", shape, source_.samples);
            const Region all = whole_region(shape);
            copy({from.target, {all.box, from.region.level, from.region.layer}}, {unconverted, all});
            from = {unconverted, {from.region.box}};
        }
        if (source_.samples == 1) return from;
        const std::size_t resolved = steps_.working_copy("resolved", shape);
        steps_.copy({from.target, resolved});
        return {resolved, from.region};
    }

    void draw(std::size_t placed, const Box& kept) {
        DrawState state;
        state.viewports = {{.scissor = kept}};
        if (!is_depth(destination_.shape.format)) {
            steps_.begin({{to_}, {}, converts_srgb_});
            return steps_.draw_from(placed, state);
        }
        if (blit_.stencil && has_stencil(source_.shape.format) && has_stencil(destination_.shape.format))
            draw_stencil(placed, state);
        if (!blit_.depth) return;
        state.depth_test = true;
        state.depth_function = Comparison::always;
        steps_.begin({{}, to_});
        steps_.draw_from(placed, state);
    }

    /// A shader can neither read nor write stencil. So the stencil test adds it up in a colour, bit by bit,
    /// and the fragments that a bit of that colour lets through then set the bit.
    void draw_stencil(std::size_t placed, const DrawState& scissored) {
        TextureShape shape = steps_.target(placed).shape;
        shape.format = Format::r8;
        const std::size_t as_colour = steps_.working_copy("stencil as colour", shape);
        steps_.begin({{scene::Surface{as_colour}}, scene::Surface{placed}}, {.color = scene::ClearColor{}});
        DrawState state = scissored;
        state.blend = Blend{.destination = BlendFactor::one};
        for (std::uint32_t bit = 1; bit < 256; bit *= 2) {
            const StencilFace face{.test = Comparison::equal, .reference = bit, .read_mask = bit};
            state.stencil = Stencil{face, face};
            steps_.fill({bit / 255.0}, {}, state);
        }
        steps_.clear({{}, to_}, {.stencil = 0}, scissored);
        state = scissored;
        for (std::uint32_t bit = 1; bit < 256; bit *= 2) {
            const StencilFace face{.reference = bit, .write_mask = bit, .pass = StencilOp::replace};
            state.stencil = Stencil{face, face};
            steps_.draw_from(as_colour, state, bit);
        }
    }

    StepWriter& steps_;
    const scene::Blit& blit_;
    scene::Surface to_;
    Target source_;
    Target destination_;
    bool converts_srgb_;
};

}  // namespace

void write_blit(StepWriter& steps, const scene::Blit& blit, const scene::Surface& to,
                std::optional<Box> scissor, bool converts_srgb) {
    BlitWriter(steps, blit, to, converts_srgb).write(scissor);
}

}  // namespace gsplay::planning
