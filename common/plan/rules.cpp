#include "common/plan/rules.hpp"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <limits>
#include <numeric>

namespace gsplay {
namespace {

using Op = Formula::Op;

struct Operand {
    ValueType type{};
    const double* numbers = nullptr;

    /// A scalar stands for every component, and a lone value for every element of an array.
    [[nodiscard]] double component(int index) const { return numbers[index % type.components()]; }
    [[nodiscard]] const double* element(int index) const {
        return numbers + (type.array_size > 0 ? index * type.rows * type.columns : 0);
    }
    [[nodiscard]] glm::dvec3 vector() const { return {component(0), component(1), component(2)}; }
    [[nodiscard]] glm::dmat4 matrix() const {
        glm::dmat4 padded(1);
        for (int column = 0; column < type.columns; ++column)
            for (int row = 0; row < type.rows; ++row) padded[column][row] = numbers[column * type.rows + row];
        return padded;
    }
};

Operand operand_of(const FrameRules& rules, const double* changing, FormulaId id) {
    const Formula& formula = rules.formulas[id];
    return {formula.type,
            (formula.follows == Formula::nothing ? rules.constants.data() : changing) + formula.offset};
}

void store_product(const Operand& left, const Operand& right, const ValueType& type, double* out) {
    const int inner = left.type.columns;
    for (int element = 0; element < type.elements(); ++element) {
        const double* a = left.element(element);
        const double* b = right.element(element);
        for (int column = 0; column < type.columns; ++column)
            for (int row = 0; row < type.rows; ++row) {
                double sum = 0;
                for (int k = 0; k < inner; ++k) sum += a[k * type.rows + row] * b[column * inner + k];
                *out++ = sum;
            }
    }
}

/// The faces in OpenGL's order, each turned as its cube map table has it.
void store_cube_faces(const glm::dvec3& centre, double near_plane, double far_plane, double* out) {
    using Face = std::pair<glm::dvec3, glm::dvec3>;
    const std::array faces{Face{{1, 0, 0}, {0, -1, 0}}, Face{{-1, 0, 0}, {0, -1, 0}},
                           Face{{0, 1, 0}, {0, 0, 1}},  Face{{0, -1, 0}, {0, 0, -1}},
                           Face{{0, 0, 1}, {0, -1, 0}}, Face{{0, 0, -1}, {0, -1, 0}}};
    const glm::dmat4 projection = glm::perspectiveRH_NO(glm::radians(90.0), 1.0, near_plane, far_plane);
    for (const auto& [forward, up] : faces) {
        const glm::dmat4 face = projection * glm::lookAtRH(centre, centre + forward, up);
        out = std::copy_n(glm::value_ptr(face), 16, out);
    }
}

glm::dmat4 turned(double degrees, const glm::dvec3& axis) {
    return axis == glm::dvec3(0) ? glm::dmat4(1) : glm::rotate(glm::dmat4(1), glm::radians(degrees), axis);
}

const double* adjusted_numbers(const std::string& name, const Operand& own, const FrameInput& input) {
    const auto found = input.uniforms.find(name);
    const bool fits = found != input.uniforms.end() && std::ssize(found->second) == own.type.components();
    return fits ? found->second.data() : own.numbers;
}

/// `changing` holds the operands that are not constant.
void compute(const FrameRules& rules, const Formula& formula, const double* changing, const Camera& camera,
             const FrameInput& input, double* out) {
    const auto operand = [&](std::size_t i) {
        return i < formula.operands.size() ? operand_of(rules, changing, formula.operands[i]) : Operand{};
    };
    const Operand a = operand(0);
    const Operand b = operand(1);
    const ValueType& type = formula.type;
    const auto viewpoint = [&] { return formula.subject == 0 ? camera : rules.viewpoints[formula.subject]; };

    const auto number = [&](double value) { *out = value; };
    const auto each = [&](auto component) {
        for (int i = 0; i < type.components(); ++i) out[i] = component(i);
    };
    const auto copy = [&](const auto* numbers) { std::copy_n(numbers, type.components(), out); };
    const auto matrix = [&](const glm::dmat4& whole) {
        each([&](int i) { return whole[i / type.rows][i % type.rows]; });
    };

    switch (formula.op) {
        case Op::constant: return;
        case Op::time: return number(input.time);
        case Op::time_step: return number(input.time_step);
        case Op::frame: return number(input.index);
        case Op::mouse: return copy(glm::value_ptr(input.mouse));
        case Op::adjustable: return copy(adjusted_numbers(rules.names[formula.subject], a, input));
        case Op::eye: return each([&](int i) { return viewpoint().eye[i]; });
        case Op::target: return each([&](int i) { return viewpoint().target[i]; });
        case Op::near_plane: return number(viewpoint().near_plane);
        case Op::far_plane: return number(viewpoint().far_plane);
        case Op::view: {
            Camera moved = viewpoint();
            moved.eye = a.vector();
            moved.target = b.vector();
            return matrix(moved.view());
        }
        case Op::projection: return matrix(viewpoint().projection(static_cast<float>(*a.numbers)));
        case Op::add: return each([&](int i) { return a.component(i) + b.component(i); });
        case Op::subtract: return each([&](int i) { return a.component(i) - b.component(i); });
        case Op::multiply: return each([&](int i) { return a.component(i) * b.component(i); });
        case Op::divide: return each([&](int i) { return a.component(i) / b.component(i); });
        case Op::product: return store_product(a, b, type, out);
        case Op::join:
            return each([&](int i) { return i < a.type.rows ? a.component(i) : b.numbers[i - a.type.rows]; });
        case Op::element: return copy(a.element(static_cast<int>(formula.subject)));
        case Op::resize: return matrix(a.matrix());
        case Op::inverse:
            // A transform that flattens has no inverse, and NaN would spread to every normal.
            return matrix(glm::determinant(a.matrix()) == 0 ? glm::dmat4(1) : glm::inverse(a.matrix()));
        case Op::transpose: return matrix(glm::transpose(a.matrix()));
        case Op::normalize: {
            const double square = std::inner_product(a.numbers, a.numbers + a.type.rows, a.numbers, 0.0);
            return each([&](int i) { return square > 0 ? a.component(i) / std::sqrt(square) : 0; });
        }
        case Op::sine: return each([&](int i) { return std::sin(a.component(i)); });
        case Op::cosine: return each([&](int i) { return std::cos(a.component(i)); });
        case Op::translate: return matrix(glm::translate(glm::dmat4(1), a.vector()));
        case Op::rotate: return matrix(turned(*a.numbers, b.vector()));
        case Op::euler:
            return matrix(turned(a.numbers[2], {0, 0, 1}) * turned(a.numbers[1], {0, 1, 0}) *
                          turned(a.numbers[0], {1, 0, 0}));
        case Op::scale: return matrix(glm::scale(glm::dmat4(1), a.vector()));
        case Op::cube_faces: return store_cube_faces(a.vector(), *b.numbers, *operand(2).numbers, out);
    }
}

glm::dvec4 corner_of(const Bounds& bounds, int corner) {
    return {((corner & 1) != 0 ? bounds.high : bounds.low).x,
            ((corner & 2) != 0 ? bounds.high : bounds.low).y,
            ((corner & 4) != 0 ? bounds.high : bounds.low).z, 1};
}

}  // namespace

FormulaValues::FormulaValues(const FrameRules& rules, const Camera& camera, const FrameInput& input)
    : rules_(rules), changing_(rules.changing_numbers) {
    for (const Formula& formula : rules.formulas)
        if (formula.follows != Formula::nothing)
            compute(rules, formula, changing_.data(), camera, input, changing_.data() + formula.offset);
}

std::span<const double> FormulaValues::numbers(FormulaId id) const {
    const Operand operand = operand_of(rules_, changing_.data(), id);
    return {operand.numbers, static_cast<std::size_t>(operand.type.components())};
}

glm::dmat4 FormulaValues::matrix(FormulaId id) const {
    return operand_of(rules_, changing_.data(), id).matrix();
}

glm::dvec3 FormulaValues::vector(FormulaId id) const {
    return operand_of(rules_, changing_.data(), id).vector();
}

std::vector<double> fold(const FrameRules& rules, const Formula& formula) {
    std::vector<double> numbers(formula.type.components());
    compute(rules, formula, nullptr, {}, {}, numbers.data());
    return numbers;
}

Bounds transformed(const Bounds& bounds, const glm::dmat4& matrix) {
    constexpr float most = std::numeric_limits<float>::max();
    Bounds result{glm::vec3(most), glm::vec3(-most)};
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 point(matrix * corner_of(bounds, corner));
        result = {glm::min(result.low, point), glm::max(result.high, point)};
    }
    return result;
}

bool outside_view(const Bounds& bounds, const glm::dmat4& view_projection) {
    unsigned planes_with_all_beyond = 0x3f;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec4 clip = view_projection * corner_of(bounds, corner);
        unsigned beyond = 0;
        for (int axis = 0; axis < 3; ++axis)
            beyond |= ((clip[axis] < -clip.w ? 1U : 0U) | (clip[axis] > clip.w ? 2U : 0U)) << (2 * axis);
        planes_with_all_beyond &= beyond;
    }
    return planes_with_all_beyond != 0;
}

}  // namespace gsplay
