#pragma once

#include <array>

#include "app/window/state/controls.hpp"
#include "tools/session.hpp"

namespace gsplay::window {

/// Which image of a frame to show in place of the picture, and when.
struct TargetChoice {
    std::optional<std::size_t> last_draw{};  ///< Index in `Plan::draws`. With none, the frame's end.
    std::size_t target = 0;                  ///< Index in `Plan::targets`.
    bool stencil = false;
    int level = 0;
    bool operator==(const TargetChoice&) const = default;
};

/// How to make colours of its numbers.
struct TargetLook {
    std::optional<int> layer{};    ///< Or face, slice or sample. With none, all stand side by side.
    std::optional<int> channel{};  ///< One alone, as grey.
    bool stretched = false;        ///< The least value is black and the most white, in place of 0 and 1.
    bool operator==(const TargetLook&) const = default;
};

/// Where a target's layers stand in one picture, in reading order.
struct Sheet {
    glm::ivec2 cell{1};
    int first = 0;  ///< The layer in the first cell.
    int count = 1;
    int columns = 1;
    int stride = 1;  ///< Every so many texels are taken, where all would make too large a picture.

    Sheet() = default;
    Sheet(glm::ivec2 size, int layers, std::optional<int> layer);

    [[nodiscard]] glm::ivec2 size() const {
        return cell * glm::ivec2(columns, (count + columns - 1) / columns);
    }
    [[nodiscard]] glm::ivec2 corner(int index) const {
        return cell * glm::ivec2(index % columns, index / columns);
    }
    /// The layer, and the texel from its top left, that a pixel of the sheet shows. None in an empty cell.
    [[nodiscard]] std::optional<std::pair<int, glm::ivec2>> texel_at(glm::ivec2 pixel) const;
    /// `stacked` has `layers` of them, the last on top, as a renderer reads them back.
    [[nodiscard]] Image arrange(const ImageView& stacked, int layers) const;
};

/// "+X", "layer 2", "sample 0".
std::string layer_name(const Target& target, int layer);

/// Any target of the frame after any draw, from each open API, as pictures that the window can show.
class TargetPictures {
public:
    /// Keeps the choice if the new plan has its like.
    void follow(const std::shared_ptr<const Plan>& plan);
    /// The picture at the frame's end is no choice: it is what the window shows anyway.
    void choose(const TargetChoice& choice);
    /// The target that it draws into, or the one on show if that was chosen in the same pass.
    [[nodiscard]] TargetChoice after_draw(std::size_t draw) const;
    void clear() { choose({.target = plan_ ? plan_->screen : 0}); }
    [[nodiscard]] const TargetChoice& choice() const { return choice_; }
    [[nodiscard]] bool chosen() const { return plan_ && choice_ != TargetChoice{.target = plan_->screen}; }
    /// The chosen image's layers, or its samples.
    [[nodiscard]] int layer_count() const;
    /// Whether a draw has gone into the chosen image by then.
    [[nodiscard]] bool shows(std::size_t draw) const;

    [[nodiscard]] bool wants_read(const FrameInput& input) const;
    /// Draws the frame up to the chosen draw, and leaves the session's targets in no particular state.
    void read(Session& session, const FrameInput& input);
    /// Makes the pictures of what was read. True if they have changed.
    bool develop();

    /// The rest holds only while this does.
    [[nodiscard]] bool ready() const { return chosen() && developed_; }
    [[nodiscard]] const Sheet& sheet() const { return sheet_; }
    /// With the target's own numbers. Null where the API is not open.
    [[nodiscard]] const ImageView* values(Api api) const;
    /// As RGBA8.
    [[nodiscard]] Image colours(Api api) const;
    /// The numbers that are shown as black and as white.
    [[nodiscard]] std::string range_text() const;
    /// Why the choice could not be read, or nothing.
    [[nodiscard]] const std::string& failure() const { return failure_; }

    TargetLook look;

private:
    struct Side {
        std::optional<Image> stacked{};
        Image arranged{};
        ImageView view{};
    };
    [[nodiscard]] const Target& target() const { return plan_->targets[choice_.target]; }
    [[nodiscard]] glm::dvec2 range_of_values() const;

    std::shared_ptr<const Plan> plan_;
    TargetChoice choice_;
    std::optional<FrameInput> read_for_;
    std::optional<TargetLook> developed_;
    bool has_new_values_ = false;
    std::array<Side, 2> sides_;
    Sheet sheet_;
    glm::dvec2 range_{0, 1};
    std::string failure_;
};

}  // namespace gsplay::window
