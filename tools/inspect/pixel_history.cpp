#include "tools/inspect/pixel_history.hpp"

#include <algorithm>
#include <set>

namespace gsplay::inspection {
namespace {

/// One layer of one level of a target.
struct TargetLayer {
    std::size_t target = 0;
    int level = 0;
    int layer = 0;

    bool operator==(const TargetLayer&) const = default;
};

/// Goes from later steps to earlier ones, and knows where the pixel is at each.
class PixelWalk {
public:
    PixelWalk(const Plan& plan, TargetLayer slice, glm::ivec2 pixel)
        : plan_(plan),
          slice_(slice),
          x_(pixel.x),
          y_(plan.targets[slice.target].shape.height - 1 - pixel.y) {}

    PixelHistory before(std::size_t end) && {
        while (end-- > 0)
            if (!std::visit([this](const auto& step) { return goes_past(step); }, plan_.steps[end])) break;
        for (PixelHistory::Stretch& stretch : history_.stretches) std::ranges::reverse(stretch.draws);
        return std::move(history_);
    }

private:
    [[nodiscard]] bool is_in(const Box& box) const {
        return x_ >= box.x && x_ - box.x < box.width && y_ >= box.y && y_ - box.y < box.height;
    }

    bool goes_past(const Copy& copy) {
        if (sampled_.contains(copy.to)) sampled_.insert(copy.from);
        if (copy.to != slice_.target) return true;
        if (copy.part) {
            const auto& [from, to, way] = *copy.part;
            if (to.level != slice_.level || slice_.layer < to.layer || slice_.layer >= to.layer + to.layers ||
                !is_in(to.box))
                return true;
            if (from.box != to.box) history_.arrival = Arrival::blit;
            slice_.level = from.level;
            slice_.layer += from.layer - to.layer;
        }
        slice_.target = copy.from;
        if (plan_.targets[copy.from].texels) history_.arrival = Arrival::upload;
        return !history_.arrival;
    }

    bool goes_past(const Pass& pass) {
        const auto slot =
            static_cast<std::size_t>(std::ranges::find(pass.colors, slice_.target) - pass.colors.begin());
        const bool is_color = slot < pass.colors.size();
        const bool is_drawn = is_color || pass.depth == slice_.target;
        if (is_drawn && !pass.draws.empty()) find_stretch();
        for (auto index = pass.draws.rbegin(); index != pass.draws.rend(); ++index) {
            const Draw& draw = plan_.draws[*index];
            if (is_drawn) history_.stretches.back().draws.push_back(*index);
            if (!draw.built_in) {
                for (const TextureBinding& texture : draw.vulkan_bindings().textures)
                    if (const auto* const source = std::get_if<std::size_t>(&texture.source))
                        sampled_.insert(*source);
            } else if (is_drawn &&
                       replaces_pixel(draw.state, is_color ? std::optional(slot) : std::nullopt)) {
                // It is a clear, or the last part of a blit.
                if (draw.bindings.textures.empty()) return false;
                slice_ = {std::get<std::size_t>(draw.bindings.textures.front().source)};
                return true;
            }
        }
        return !is_drawn || !(is_color ? pass.clear_color.has_value() : pass.clear_depth.has_value());
    }

    [[nodiscard]] bool replaces_pixel(const DrawState& state, std::optional<std::size_t> color) const {
        const std::optional<Box> scissor = state.viewport().scissor;
        if (scissor && !is_in(*scissor)) return false;
        return color ? state.color(*color).mask == std::array{true, true, true, true}
                     : state.depth_test && state.depth_write;
    }

    /// Begins one, unless the last serves for a pass into the pixel's present place.
    void find_stretch() {
        const glm::ivec2 pixel(x_, plan_.targets[slice_.target].shape.height - 1 - y_);
        const auto layer = static_cast<std::uint32_t>(slice_.layer);
        std::vector<PixelHistory::Stretch>& all = history_.stretches;
        if (!all.empty() && !sampled_.contains(slice_.target) && all.back().pixel == pixel &&
            all.back().layer == layer)
            return;
        all.push_back({pixel, layer});
        sampled_.clear();
    }

    const Plan& plan_;
    TargetLayer slice_;
    int x_;
    int y_;                          ///< From the bottom, as in a `Box`.
    std::set<std::size_t> sampled_;  ///< Since the last stretch began, directly or through copies.
    PixelHistory history_;
};

std::size_t first_target(const Pass& pass) {
    return pass.colors.empty() ? pass.depth.value() : pass.colors.front();
}

/// What the pass at a step draws into, or what its working copy stands for.
TargetLayer home_of(const Plan& plan, std::size_t step) {
    const std::size_t target = first_target(std::get<Pass>(plan.steps[step]));
    const Copy* const back =
        step + 1 < plan.steps.size() ? std::get_if<Copy>(&plan.steps[step + 1]) : nullptr;
    if (back == nullptr || !back->ends_pass || !back->part || back->from != target) return {target};
    return {back->to, back->part->to.level, back->part->to.layer};
}

}  // namespace

PixelHistory history_in_picture(const Plan& plan, glm::ivec2 pixel) {
    return PixelWalk(plan, {plan.screen}, pixel).before(plan.steps.size());
}

PixelHistory history_over_draw(const Plan& plan, std::size_t draw, glm::ivec2 pixel, std::uint32_t layer) {
    const auto after = [&](std::size_t step) {
        const TargetLayer slice{first_target(std::get<Pass>(plan.steps[step])), 0, static_cast<int>(layer)};
        return PixelWalk(plan, slice, pixel).before(step + 1);
    };
    const std::size_t own = step_of(plan, draw);
    const TextureShape& shape = first_attachment(plan, pass_of(plan, draw)).shape;
    PixelHistory history = after(own);
    for (std::size_t step = own + 1; step < plan.steps.size(); ++step) {
        const Pass* const pass = std::get_if<Pass>(&plan.steps[step]);
        if (pass == nullptr || home_of(plan, step) != home_of(plan, own)) continue;
        const TextureShape& other = first_attachment(plan, *pass).shape;
        if (other.width != shape.width || other.height != shape.height || other.layers != shape.layers) break;
        PixelHistory longer = after(step);
        if (longer.stretches.empty() || !std::ranges::binary_search(longer.stretches.front().draws, draw))
            break;
        history = std::move(longer);
    }
    return history;
}

}  // namespace gsplay::inspection
