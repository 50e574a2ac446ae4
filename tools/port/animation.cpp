#include "tools/port/animation.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gsplay::port {
namespace {

using Op = Formula::Op;

const FrameRules no_rules;

/// `transforms.hpp` brings the usual ones into scope.
std::string double_type(const ValueType& type) {
    const std::string name = glm_type({Scalar::real64, type.rows, type.columns});
    const bool in_scope =
        type.rows > 1 && (type.columns == 1 || (type.columns == type.rows && type.rows > 2));
    return in_scope ? name.substr(std::string_view("glm::").size()) : name;
}

std::span<const double> constant_numbers(const FrameRules& rules, FormulaId id, int element = 0) {
    const Formula& formula = rules.formulas[id];
    const std::size_t size = formula.type.rows * formula.type.columns;
    return {&rules.constants[formula.offset + element * size], size};
}

std::string constant_text(const ValueType& type, std::span<const double> numbers) {
    if (numbers.size() == 1) {
        // glm takes no other type beside doubles.
        const std::string number = double_text(numbers[0]);
        if (number.find_first_of("fN") != std::string::npos) return "double(" + number + ")";
        return number.find_first_of(".e") == std::string::npos ? number + ".0" : number;
    }
    std::vector<std::string> texts;
    bool is_filled = true;  // As by a constructor with one number.
    for (int i = 0; i < std::ssize(numbers); ++i) {
        texts.push_back(double_text(numbers[i]));
        is_filled &= numbers[i] == (type.columns == 1 || i % type.rows == i / type.rows ? numbers[0] : 0);
    }
    if (is_filled) texts.resize(1);
    return fmt::format("{}({})", double_type(type), fmt::join(texts, ", "));
}

std::string point_text(glm::vec3 point) {
    return bracketed({float_text(point.x), float_text(point.y), float_text(point.z)});
}

/// Whether a formula's own text is no longer than a name for it.
bool is_plain(const FrameRules& rules, FormulaId id) {
    const Formula& formula = rules.formulas[id];
    return formula.operands.empty() || formula.op == Op::adjustable || formula.type.array_size > 0;
}

std::string name_by_kind(const FrameRules& rules, const Formula& formula) {
    if (formula.op == Op::view) return "view";
    if (formula.op == Op::projection) return "projection";
    if (formula.op == Op::product && rules.formulas[formula.operands[0]].op == Op::projection &&
        rules.formulas[formula.operands[1]].op == Op::view)
        return "view_projection";
    return formula.type.columns > 1 ? "transform" : "value";
}

}  // namespace

std::string glm_type(const ValueType& type) {
    const auto name = [&](const char* scalar, const char* prefix) -> std::string {
        if (type.rows == 1) return scalar;
        if (type.columns == 1) return fmt::format("glm::{}vec{}", prefix, type.rows);
        return fmt::format("glm::{}mat{}{}", prefix, type.columns,
                           type.rows == type.columns ? "" : fmt::format("x{}", type.rows));
    };
    if (type.scalar == Scalar::real) return name("float", "");
    if (type.scalar == Scalar::real64) return name("double", "d");
    return type.scalar == Scalar::integer ? name("int32_t", "i") : name("uint32_t", "u");
}

Animation::Animation(const Plan& plan, Identifiers& names, std::vector<std::string>& statements)
    : plan_(plan), rules_(plan.rules ? *plan.rules : no_rules), names_(names), statements_(statements) {
    std::vector<int> uses(rules_.formulas.size());
    std::map<FormulaId, std::string> hints;
    for (const FrameRules::Write& write : rules_.writes) {
        writes_[write.place.offset] = &write;
        ++uses[write.formula];
    }
    for (const auto& [name, places] : rules_.places_by_name)
        for (const FrameRules::Place& place : places)
            if (const FrameRules::Write* const write = write_at(place.offset))
                hints.emplace(write->formula, name);
    for (const FrameRules::Cull& cull : rules_.culls) {
        ++uses[cull.model];
        ++uses[cull.view_projection];
    }
    for (FormulaId id = rules_.formulas.size(); id-- > 0;) {
        const Formula& formula = rules_.formulas[id];
        for (const FormulaId operand : formula.operands) uses[operand] += uses[id] > 0 ? 1 : 0;
        if (formula.op == Op::adjustable) {
            const std::string& name = rules_.names[formula.subject];
            if (name == picture_width || name == picture_height || formula.type.array_size > 0) continue;
            // Equal constants are one formula, whatever they mean.
            const FormulaId value = formula.operands[0];
            wishes_.emplace(is_plain(rules_, value) ? id : value, name);
        } else if (uses[id] > 1 && !is_plain(rules_, id)) {
            // A short step, such as a multiple of the time, reads better than a name that means nothing.
            const auto plain = [&](FormulaId operand) { return is_plain(rules_, operand); };
            if (hints.contains(id) || formula.op == Op::view || !std::ranges::all_of(formula.operands, plain))
                wishes_.emplace(id, hints.contains(id) ? hints[id] : name_by_kind(rules_, formula));
        }
    }
}

const FrameRules::Write* Animation::write_at(std::size_t offset) const {
    const auto found = writes_.find(offset);
    return found != writes_.end() ? found->second : nullptr;
}

std::optional<FormulaId> Animation::constant_for(const std::string& uniform,
                                                 const std::vector<double>& value) const {
    const auto narrowed = [](double number) { return static_cast<float>(number); };
    for (const auto& [id, name] : wishes_) {
        const Formula& formula = rules_.formulas[id];
        if (formula.op == Op::adjustable && name == uniform &&
            rules_.formulas[formula.operands[0]].op == Op::constant &&
            std::ranges::equal(constant_numbers(rules_, formula.operands[0]), value, {}, narrowed))
            return id;
    }
    return std::nullopt;
}

std::string Animation::visible(std::size_t draw) {
    const auto cull = std::ranges::find(rules_.culls, draw, &FrameRules::Cull::draw);
    if (cull == rules_.culls.end()) return {};
    const std::string corners =
        bracketed({point_text(cull->bounds.low), point_text(cull->bounds.high)}, "{}", 200);
    std::string& box = box_names_[corners];
    if (box.empty())
        statements_.push_back(fmt::format("const Box {}{};", box = names_.take("bounds"), corners));
    const std::string model = expression(cull->model);
    return fmt::format("in_view({}, {}, {}{})", box, model, expression(cull->view_projection),
                       cull->margin != 0 ? ", " + float_literal(cull->margin) : "");
}

Animation::Term Animation::term(FormulaId id, int element) {
    const ValueType& type = rules_.formulas[id].type;
    if (!wishes_.contains(id)) return spelled_out(id, type.array_size > 0 ? element : 0);
    if (!constants_.contains(id)) {
        const std::string value = spelled_out(id, 0).text;
        constants_[id] = names_.take(wishes_[id]);
        statements_.push_back(fmt::format("const {} {} = {};", double_type(type), constants_[id], value));
    }
    return {constants_[id]};
}

Animation::Term Animation::spelled_out(FormulaId id, int element) {
    const Formula& formula = rules_.formulas[id];
    switch (formula.op) {
        case Op::constant: return {constant_text(formula.type, constant_numbers(rules_, id, element))};
        case Op::time: return {"now.time"};
        case Op::time_step: return {"now.time_step"};
        case Op::frame: return {"now.frame"};
        case Op::mouse: return {"dvec2(now.mouse_x, now.mouse_y)"};
        case Op::adjustable:
            if (rules_.names[formula.subject] == picture_width) return {"now.width"};
            if (rules_.names[formula.subject] == picture_height) return {"now.height"};
            return term(formula.operands[0], element);
        case Op::eye:
        case Op::target:
        case Op::near_plane:
        case Op::far_plane:
        case Op::view:
        case Op::projection: return of_viewpoint(formula);
        case Op::add: return operation(formula, element, '+');
        case Op::subtract: return operation(formula, element, '-');
        case Op::multiply:
        case Op::product: return operation(formula, element, '*');
        case Op::divide: return operation(formula, element, '/');
        case Op::join: {
            std::vector<std::string> components;
            for (const FormulaId operand : formula.operands) add_components(operand, components);
            return {fmt::format("{}({})", double_type(formula.type), fmt::join(components, ", "))};
        }
        case Op::element: return term(formula.operands[0], static_cast<int>(formula.subject));
        case Op::resize: return {resized(formula)};
        case Op::inverse: return {call("inverted(", formula, element)};
        case Op::transpose:
            if (const Formula& inner = rules_.formulas[formula.operands[0]];
                inner.op == Op::inverse && inner.type == ValueType{Scalar::real, 3, 3})
                return {call("normal_matrix(", inner, element)};
            return {call("glm::transpose(", formula, element)};
        case Op::normalize: return {call("unit(", formula, element)};
        case Op::sine: return {call("glm::sin(", formula, element)};
        case Op::cosine: return {call("glm::cos(", formula, element)};
        case Op::translate: return {call("translation(", formula, element)};
        case Op::rotate:
        case Op::euler: return {call("rotation(", formula, element)};
        case Op::scale:
            if (rules_.formulas[formula.operands[0]].type.rows == 1)
                return {call("scaling(dvec3(", formula, 0) + ')'};
            return {call("scaling(", formula, element)};
        case Op::cube_faces: break;
    }
    return {call(fmt::format("cube_face({}, ", element), formula, element)};
}

Animation::Term Animation::operation(const Formula& formula, int element, char sign) {
    const Binding binding = sign == '+' || sign == '-' ? Binding::sum : Binding::product;
    const auto grouped = [](const Term& operand, bool needed) {
        return needed ? "(" + operand.text + ")" : operand.text;
    };
    const Term left = term(formula.operands[0], element);
    const Term right = term(formula.operands[1], element);
    // The order of a chain of matrices moves only bits that a float lacks.
    const bool chains = formula.op == Op::product && rules_.formulas[formula.operands[1]].op == Op::product;
    const std::string second = grouped(right, right.binding <= binding && !chains);
    if (sign == '*' && right.text == "-1.0")
        return {"-" + grouped(left, left.binding != Binding::atom || left.text.starts_with('-')), binding};
    // glm would multiply by the inverse.
    if (sign == '/' && rules_.formulas[formula.operands[1]].type.columns > 1 &&
        rules_.formulas[formula.operands[0]].type.columns > 1)
        return {fmt::format("glm::matrixCompMult({}, 1.0 / {})", left.text, second)};
    return {fmt::format("{} {} {}", grouped(left, left.binding < binding), sign, second), binding};
}

Animation::Term Animation::of_viewpoint(const Formula& formula) {
    const std::string& name = camera(formula.subject);
    const auto is_own = [&](FormulaId operand, Op op) {
        return rules_.formulas[operand].op == op && rules_.formulas[operand].subject == formula.subject;
    };
    const Camera& values = formula.subject == 0 ? plan_.camera : rules_.viewpoints[formula.subject];
    switch (formula.op) {
        case Op::eye: return {fmt::format("dvec3({}.eye)", name)};
        case Op::target: return {fmt::format("dvec3({}.target)", name)};
        case Op::near_plane: return {fmt::format("double({}.near_plane)", name)};
        case Op::far_plane: return {fmt::format("double({}.far_plane)", name)};
        case Op::view:
            if (is_own(formula.operands[0], Op::eye) && is_own(formula.operands[1], Op::target))
                return {name + ".view()"};
            return {call(name + ".view(", formula, 0)};
        default:
            if (values.aspect) return {fmt::format("{}.projection({})", name, double_text(*values.aspect))};
            return {call(name + ".projection(", formula, 0)};
    }
}

std::string Animation::call(std::string_view function, const Formula& formula, int element) {
    std::vector<std::string> arguments;
    arguments.reserve(formula.operands.size());
    for (const FormulaId operand : formula.operands) arguments.push_back(term(operand, element).text);
    return fmt::format("{}{})", function, fmt::join(arguments, ", "));
}

std::string Animation::resized(const Formula& formula) {
    std::string text = fmt::format("{}({}", double_type(formula.type), expression(formula.operands[0]));
    if (formula.type.columns == 1)
        for (int row = rules_.formulas[formula.operands[0]].type.rows; row < formula.type.rows; ++row)
            text += ", 0";
    return text + ')';
}

void Animation::add_components(FormulaId id, std::vector<std::string>& components) {
    const Formula& formula = rules_.formulas[id];
    if (formula.op == Op::constant)
        std::ranges::transform(constant_numbers(rules_, id), std::back_inserter(components), double_text);
    else if (formula.op == Op::join && !wishes_.contains(id))
        for (const FormulaId operand : formula.operands) add_components(operand, components);
    else
        components.push_back(expression(id));
}

const std::string& Animation::camera(std::size_t index) {
    std::string& name = camera_names_[index];
    if (!name.empty()) return name;
    name = names_.take(index == 0 ? "camera" : "light");
    const Camera& values = index == 0 ? plan_.camera : rules_.viewpoints[index];
    std::vector<std::string> members{
        ".eye = " + point_text(values.eye),
        ".target = " + point_text(values.target),
        ".up = " + point_text(values.up),
        values.orthographic_height ? ".orthographic_height = " + float_literal(*values.orthographic_height)
                                   : ".fov = " + float_literal(values.fov),
        ".near_plane = " + float_literal(values.near_plane),
        ".far_plane = " + float_literal(values.far_plane)};
    if (values.left_handed) members.emplace_back(".left_handed = true");
    cameras.push_back(fmt::format("const Camera {}{};", name, bracketed(members)));
    return name;
}

}  // namespace gsplay::port
