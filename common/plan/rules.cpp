#include "common/plan/rules.hpp"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <limits>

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

using Operands = std::array<Operand, 3>;

Operand operand_of(const FrameRules& rules, const double* changing, FormulaId id) {
    const Formula& formula = rules.formulas[id];
    return {formula.type,
            (formula.follows == Formula::nothing ? rules.constants.data() : changing) + formula.offset};
}

Operands operands_of(const FrameRules& rules, const double* changing, const Formula& formula) {
    Operands operands;
    for (std::size_t i = 0; i < formula.operands.size(); ++i)
        operands[i] = operand_of(rules, changing, formula.operands[i]);
    return operands;
}

void store_matrix(const glm::dmat4& matrix, const ValueType& type, double* out) {
    for (int column = 0; column < type.columns; ++column)
        for (int row = 0; row < type.rows; ++row) *out++ = matrix[column][row];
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
void store_cube_faces(const Operands& operands, double* out) {
    using Face = std::pair<glm::dvec3, glm::dvec3>;
    const std::array faces{Face{{1, 0, 0}, {0, -1, 0}}, Face{{-1, 0, 0}, {0, -1, 0}},
                           Face{{0, 1, 0}, {0, 0, 1}},  Face{{0, -1, 0}, {0, 0, -1}},
                           Face{{0, 0, 1}, {0, -1, 0}}, Face{{0, 0, -1}, {0, -1, 0}}};
    const glm::dvec3 centre = operands[0].vector();
    const glm::dmat4 projection =
        glm::perspectiveRH_NO(glm::radians(90.0), 1.0, *operands[1].numbers, *operands[2].numbers);
    for (const auto& [forward, up] : faces) {
        const glm::dmat4 face = projection * glm::lookAtRH(centre, centre + forward, up);
        out = std::copy_n(glm::value_ptr(face), 16, out);
    }
}

glm::dmat4 turned(double degrees, const glm::dvec3& axis) {
    return axis == glm::dvec3(0) ? glm::dmat4(1) : glm::rotate(glm::dmat4(1), glm::radians(degrees), axis);
}

glm::dmat4 matrix_of(Op op, const Operands& operands) {
    const Operand& first = operands[0];
    switch (op) {
        case Op::inverse: {
            // A transform that flattens has no inverse, and NaN would spread to every normal.
            const glm::dmat4 matrix = first.matrix();
            return glm::determinant(matrix) == 0 ? glm::dmat4(1) : glm::inverse(matrix);
        }
        case Op::transpose:
            return glm::transpose(first.matrix());
        case Op::translate:
            return glm::translate(glm::dmat4(1), first.vector());
        case Op::scale:
            return glm::scale(glm::dmat4(1), first.vector());
        case Op::rotate:
            return turned(*first.numbers, operands[1].vector());
        case Op::euler:
            return turned(first.numbers[2], {0, 0, 1}) * turned(first.numbers[1], {0, 1, 0}) *
                   turned(first.numbers[0], {1, 0, 0});
        default:
            return first.matrix();
    }
}

double component_of(Op op, const Operands& operands, int i) {
    const double a = operands[0].component(i);
    switch (op) {
        case Op::add:
            return a + operands[1].component(i);
        case Op::subtract:
            return a - operands[1].component(i);
        case Op::multiply:
            return a * operands[1].component(i);
        case Op::divide:
            return a / operands[1].component(i);
        case Op::sine:
            return std::sin(a);
        case Op::cosine:
            return std::cos(a);
        case Op::join:
            return i < operands[0].type.rows ? a : operands[1].numbers[i - operands[0].type.rows];
        default: {
            double square = 0;
            for (int k = 0; k < operands[0].type.rows; ++k)
                square += operands[0].numbers[k] * operands[0].numbers[k];
            return square > 0 ? a / std::sqrt(square) : 0;
        }
    }
}

/// The operations that depend on their operands alone.
void compute_pure(const Formula& formula, const Operands& operands, double* out) {
    switch (formula.op) {
        case Op::product:
            return store_product(operands[0], operands[1], formula.type, out);
        case Op::element:
            std::copy_n(operands[0].element(static_cast<int>(formula.subject)), formula.type.components(),
                        out);
            return;
        case Op::cube_faces:
            return store_cube_faces(operands, out);
        case Op::resize:
        case Op::inverse:
        case Op::transpose:
        case Op::translate:
        case Op::rotate:
        case Op::euler:
        case Op::scale:
            return store_matrix(matrix_of(formula.op, operands), formula.type, out);
        default:
            for (int i = 0; i < formula.type.components(); ++i)
                out[i] = component_of(formula.op, operands, i);
    }
}

void compute_for_viewpoint(const Formula& formula, const Operands& operands, Camera camera, double* out) {
    switch (formula.op) {
        case Op::eye:
        case Op::target:
            std::copy_n(glm::value_ptr(formula.op == Op::eye ? camera.eye : camera.target), 3, out);
            break;
        case Op::near_plane:
        case Op::far_plane:
            *out = formula.op == Op::near_plane ? camera.near_plane : camera.far_plane;
            break;
        case Op::view:
            camera.eye = operands[0].vector();
            camera.target = operands[1].vector();
            store_matrix(camera.view(), formula.type, out);
            break;
        default:
            store_matrix(camera.projection(static_cast<float>(*operands[0].numbers)), formula.type, out);
    }
}

const double* adjusted_numbers(const std::string& name, const Operand& own, const FrameInput& input) {
    const auto found = input.uniforms.find(name);
    const bool fits = found != input.uniforms.end() && std::ssize(found->second) == own.type.components();
    return fits ? found->second.data() : own.numbers;
}

glm::dvec4 corner_of(const Bounds& bounds, int corner) {
    return {((corner & 1) != 0 ? bounds.high : bounds.low).x,
            ((corner & 2) != 0 ? bounds.high : bounds.low).y,
            ((corner & 4) != 0 ? bounds.high : bounds.low).z, 1};
}

}  // namespace

FormulaValues::FormulaValues(const FrameRules& rules, const Camera& camera, const FrameInput& input)
    : rules_(rules), changing_(rules.changing_numbers) {
    for (const Formula& formula : rules.formulas) {
        if (formula.follows == Formula::nothing) continue;
        const Operands operands = operands_of(rules, changing_.data(), formula);
        double* out = changing_.data() + formula.offset;
        switch (formula.op) {
            case Op::time:
                *out = input.time;
                break;
            case Op::time_step:
                *out = input.time_step;
                break;
            case Op::frame:
                *out = input.index;
                break;
            case Op::mouse:
                std::copy_n(glm::value_ptr(input.mouse), 2, out);
                break;
            case Op::adjustable:
                std::copy_n(adjusted_numbers(rules.names[formula.subject], operands[0], input),
                            formula.type.components(), out);
                break;
            case Op::eye:
            case Op::target:
            case Op::near_plane:
            case Op::far_plane:
            case Op::view:
            case Op::projection:
                compute_for_viewpoint(formula, operands,
                                      formula.subject == 0 ? camera : rules.viewpoints[formula.subject], out);
                break;
            default:
                compute_pure(formula, operands, out);
        }
    }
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
    compute_pure(formula, operands_of(rules, nullptr, formula), numbers.data());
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
