#pragma once

#include <glm/mat4x4.hpp>
#include <span>

#include "common/assets/mesh/mesh.hpp"
#include "common/plan/frame.hpp"

namespace gsplay {

/// An index in `FrameRules::formulas`.
using FormulaId = std::uint32_t;

/// One step in working out a frame's uniforms. Its operands stand before it.
struct Formula {
    enum class Op {
        constant,
        time,
        time_step,
        frame,
        mouse,
        adjustable,  ///< Its operand, unless `FrameInput::uniforms` has the name.
        eye,
        target,
        near_plane,
        far_plane,
        view,        ///< Of an eye and a target.
        projection,  ///< Of an aspect.
        add,
        subtract,
        multiply,  ///< Component by component.
        divide,
        product,  ///< Of linear algebra.
        join,
        element,  ///< Of an array: `subject` says which.
        resize,   ///< New components come from the identity matrix, or are zero in a vector.
        inverse,
        transpose,
        normalize,
        sine,
        cosine,
        translate,
        rotate,
        euler,
        scale,
        cube_faces,
    };
    /// What the value depends on.
    enum Follows : unsigned { nothing = 0, clock = 1, camera = 2, light = 4, user = 8 };

    Op op = Op::constant;
    ValueType type{};
    std::vector<FormulaId> operands{};
    std::size_t subject = 0;  ///< An index in `FrameRules::names` or `viewpoints`.
    unsigned follows = nothing;
    std::size_t offset = 0;  ///< In `FrameRules::constants` if it follows nothing, else in a frame's numbers.
};

/// The names of two adjustable values, which no uniform can have. An exported program follows its window by
/// them.
inline constexpr std::string_view picture_width = "picture width";
inline constexpr std::string_view picture_height = "picture height";

struct FrameRules {
    std::vector<Formula> formulas{};
    std::vector<double> constants{};
    std::size_t changing_numbers = 0;
    std::vector<std::string> names{};
    std::vector<Camera> viewpoints{};  ///< The first stands for the frame's camera; the rest are lights.

    /// A place in `Frame::words`.
    struct Place {
        std::size_t offset = 0;
        ValueType type{};
    };
    struct Write {
        FormulaId formula = 0;
        Place place{};
    };
    /// One for each uniform that is supplied or set to an expression. One that is set to numbers has none.
    std::vector<Write> writes{};
    std::map<std::string, std::vector<Place>> places_by_name{};  ///< For `FrameInput::uniforms`.

    struct Cull {
        std::size_t draw = 0;
        Bounds bounds{};
        FormulaId model = 0;
        FormulaId view_projection = 0;
        float margin = 0;
    };
    std::vector<Cull> culls{};
};

/// The values of all formulas in one frame.
class FormulaValues {
public:
    FormulaValues(const FrameRules& rules, const Camera& camera, const FrameInput& input);

    [[nodiscard]] std::span<const double> numbers(FormulaId id) const;
    [[nodiscard]] glm::dmat4 matrix(FormulaId id) const;
    [[nodiscard]] glm::dvec3 vector(FormulaId id) const;

private:
    const FrameRules& rules_;
    std::vector<double> changing_;
};

/// The value of a formula whose operands are all constant.
std::vector<double> fold(const FrameRules& rules, const Formula& formula);

Bounds transformed(const Bounds& bounds, const glm::dmat4& matrix);
/// Whether all of a box lies beyond one plane of the view.
bool outside_view(const Bounds& bounds, const glm::dmat4& view_projection);

}  // namespace gsplay
