#include "common/scene/planning/scope.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/limits.hpp"
#include "common/base/spelling.hpp"
#include "common/scene/planning/formulas.hpp"
#include "common/scene/planning/numbers.hpp"

namespace gsplay::planning {
namespace {

using Op = Formula::Op;

ValueType as_real_type(ValueType type) {
    type.scalar = Scalar::real;
    return type;
}

double mesh_radius(const DrawItem& item) {
    if (!item.mesh || item.mesh_owner->mesh->file.empty()) return 1;
    const glm::dvec3 sides = glm::dvec3(item.mesh->bounds.high) - glm::dvec3(item.mesh->bounds.low);
    return std::max({sides.x, sides.y, sides.z}) / 2;
}

[[noreturn]] void refuse_result(const scene::Value& text, const ValueType& found, std::string_view wanted) {
    refuse("wrong-shape", text.where(),
           fmt::format("'{}' must be a {}, but \"{}\" is a {}", text.key, wanted, text.text, name_of(found)));
}

}  // namespace

Scope::Scope(PlanBuilder& builder, const DrawItem& item, const KnownProgram& program)
    : builder_(builder), formulas_(builder.formulas), item_(item), program_(program) {}

FormulaId Scope::expression(const scene::Value& text, const scene::Setting* within) {
    if (std::ranges::count(open_expressions_, &text) > 0)
        refuse("bad-expression", text.where(), fmt::format("\"{}\" depends on itself", text.text));
    if (std::ssize(open_expressions_) >= limits::nesting)
        refuse("past-limit", text.where(),
               fmt::format("expressions refer to each other deeper than the limit of {}", limits::nesting));
    open_expressions_.push_back(&text);
    open_settings_.push_back(within);
    const FormulaId result =
        parse_expression(text, formulas_, [&](const std::string& name) { return named(name, text); });
    open_settings_.pop_back();
    open_expressions_.pop_back();
    if (formulas_.rules.formulas.size() > limits::formulas)
        refuse("past-limit", text.where(),
               fmt::format("the expressions of all draws take more than {} steps", limits::formulas));
    return result;
}

FormulaId Scope::named(const std::string& name, const scene::Value& within) {
    if (const std::optional<FormulaId> set = setting_named(name)) return *set;
    if (const std::optional<FormulaId> part = viewpoint_part(name)) return *part;
    const auto initialised = builder_.initialised.find(name);
    if (initialised != builder_.initialised.end() && !supplied_for(*initialised->second)) {
        const Uniform& uniform = *initialised->second;
        return formulas_.adjustable(name,
                                    formulas_.constant(as_real_type(uniform.type), uniform.initialiser));
    }
    if (const std::optional<SuppliedName> value = supplied_named(name)) return supplied(value->value);
    if (name == "vulkan_clip")
        return formulas_.constant(matrix_type(4), {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0.5, 0, 0, 0, 0.5, 1});

    if (std::ranges::any_of(open_settings_, [&](const scene::Setting* open) {
            return open != nullptr && open->name == name;
        }))
        refuse("bad-expression", within.where(), fmt::format("'{}' depends on itself", name));
    std::vector<std::string_view> known = supplied_names();
    for (const scene::Settings* level : item_.levels)
        for (const scene::Setting& setting : level->uniforms) known.emplace_back(setting.name);
    for (const scene::Viewpoint& viewpoint : builder_.scene.viewpoints) known.emplace_back(viewpoint.name);
    refuse("unknown-name", within.where(),
           fmt::format("in \"{:.200}\": '{}' is no supplied value, no light and no uniform that has a value",
                       within.text, name),
           suggestion(name, known, "names"));
}

std::optional<FormulaId> Scope::setting_named(std::string_view name) {
    for (const scene::Settings* level : item_.levels)
        for (auto setting = level->uniforms.rbegin(); setting != level->uniforms.rend(); ++setting)
            if (setting->name == name && std::ranges::count(open_settings_, &*setting) == 0)
                return setting_value(*setting);
    return std::nullopt;
}

FormulaId Scope::setting_value(const scene::Setting& setting) {
    if (const auto known = known_settings_.find(&setting); known != known_settings_.end())
        return known->second;
    builder_.used.insert(&setting);
    const scene::Value& value = *setting.value;
    const std::optional<ValueType> type = natural_type(value);
    if (!type && !value.is_expression())
        refuse("wrong-shape", value.where(),
               fmt::format("an expression uses '{}', which must then be a number, a vector or a matrix",
                           setting.name));
    const FormulaId own =
        type ? formulas_.constant(as_real_type(*type), to_numbers(value, *type, setting.name))
             : expression(value, &setting);
    // Where it refines a value of the same name, only the final result is the user's to adjust.
    const bool is_refined = std::ranges::any_of(open_settings_, [&](const scene::Setting* open) {
        return open != nullptr && open->name == setting.name;
    });
    return known_settings_[&setting] = is_refined ? own : formulas_.adjustable(setting.name, own);
}

std::optional<FormulaId> Scope::viewpoint_part(std::string_view name) {
    const std::vector<scene::Viewpoint>& viewpoints = builder_.scene.viewpoints;
    const std::size_t dot = std::min(name.find('.'), name.size());
    const auto found = std::ranges::find(viewpoints, name.substr(0, dot), &scene::Viewpoint::name);
    if (found == viewpoints.end()) return std::nullopt;
    const std::size_t index = found - viewpoints.begin();
    const std::string_view part = name.substr(dot);
    if (part.empty()) return formulas_.product(projection(index), view(index));
    if (part == ".view") return view(index);
    if (part == ".projection") return projection(index);
    if (part == ".position" || part == ".eye") return eye(index);
    if (part == ".target") return target(index);
    if (part == ".near" || part == ".far")
        return formulas_.make(part == ".near" ? Op::near_plane : Op::far_plane, {}, {}, index);
    if (part != ".direction")
        refuse("unknown-name", open_expressions_.back()->where(),
               fmt::format("'{}' has no part '{}'", found->name, part.substr(1)),
               suggestion(part.substr(1),
                          {"view", "projection", "position", "target", "direction", "near", "far"}, "parts"));
    return formulas_.make(Op::normalize, vector_type(3),
                          {formulas_.make(Op::subtract, vector_type(3), {target(index), eye(index)})});
}

FormulaId Scope::supplied(Supplied value) {
    const std::size_t viewpoint = item_.entry.viewpoint;
    switch (value) {
        case Supplied::time: return formulas_.make(Op::time, {});
        case Supplied::time_step: return formulas_.make(Op::time_step, {});
        case Supplied::frame: return formulas_.make(Op::frame, {});
        case Supplied::resolution: return formulas_.make(Op::join, vector_type(2), {side(0), side(1)});
        case Supplied::viewport:
            return formulas_.make(Op::join, vector_type(2), {viewport_side(0), viewport_side(1)});
        case Supplied::aspect: return formulas_.make(Op::divide, {}, {viewport_side(0), viewport_side(1)});
        case Supplied::mouse: return formulas_.make(Op::mouse, vector_type(2));
        case Supplied::model: return transform();
        case Supplied::view: return view(viewpoint);
        case Supplied::projection: return projection(viewpoint);
        case Supplied::model_view: return formulas_.product(matrix(Supplied::view), model());
        case Supplied::view_projection: return view_projection(viewpoint);
        case Supplied::model_view_projection: return formulas_.product(view_projection(viewpoint), model());
        case Supplied::normal_matrix:
            return formulas_.normal_matrix(program_.normals_in_view_space ? supplied(Supplied::model_view)
                                                                          : model());
        case Supplied::eye: return eye(viewpoint);
        case Supplied::mesh_radius: return formulas_.number(mesh_radius(item_));
        default:
            return formulas_.make(value == Supplied::near_plane ? Op::near_plane : Op::far_plane, {}, {},
                                  viewpoint);
    }
}

FormulaId Scope::matrix(Supplied value) {
    for (const scene::Settings* level : item_.levels)
        for (auto setting = level->uniforms.rbegin(); setting != level->uniforms.rend(); ++setting) {
            const scene::Value& given = *setting->value;
            if (!given.is_expression() && natural_type(given) != matrix_type(4)) continue;
            const std::optional<SuppliedName> meaning = supplied_named(setting->name);
            if (!meaning || meaning->value != value || std::ranges::count(open_settings_, &*setting) > 0)
                continue;
            if (given.is_expression() && meaning->ambiguous) continue;
            const FormulaId set = setting_value(*setting);
            if (formulas_.type(set) == matrix_type(4)) return set;
        }
    return supplied(value);
}

FormulaId Scope::model() {
    return matrix(Supplied::model);
}

FormulaId Scope::view_projection(std::size_t viewpoint) {
    if (viewpoint != item_.entry.viewpoint) return formulas_.product(projection(viewpoint), view(viewpoint));
    return formulas_.product(matrix(Supplied::projection), matrix(Supplied::view));
}

FormulaId Scope::point(const scene::Value* given, Op fixed, std::size_t viewpoint) {
    if (given == nullptr || !given->is_expression())
        return formulas_.make(fixed, vector_type(3), {}, viewpoint);
    const FormulaId point = expression(*given);
    if (formulas_.type(point) != vector_type(3)) refuse_result(*given, formulas_.type(point), "vec3");
    return point;
}

FormulaId Scope::eye(std::size_t viewpoint) {
    return point(builder_.scene.viewpoints[viewpoint].eye, Op::eye, viewpoint);
}

FormulaId Scope::target(std::size_t viewpoint) {
    return point(builder_.scene.viewpoints[viewpoint].target, Op::target, viewpoint);
}

FormulaId Scope::view(std::size_t viewpoint) {
    return formulas_.make(Op::view, matrix_type(4), {eye(viewpoint), target(viewpoint)}, viewpoint);
}

FormulaId Scope::projection(std::size_t viewpoint) {
    // A light's matrix must be the same in the pass that draws its shadows and in the one that looks them up.
    std::optional<float>& own_aspect = formulas_.rules.viewpoints[viewpoint].aspect;
    if (viewpoint > 0 && !own_aspect) own_aspect = static_cast<float>(viewport_size().x / viewport_size().y);
    return formulas_.make(Op::projection, matrix_type(4), {supplied(Supplied::aspect)}, viewpoint);
}

std::optional<FormulaId> Scope::placed(const scene::Placement& placement) {
    std::optional<FormulaId> result;
    const auto apply = [&](FormulaId step) { result = result ? formulas_.product(step, *result) : step; };
    const auto apply_op = [&](Op op, FormulaId operand) {
        apply(formulas_.make(op, matrix_type(4), {operand}));
    };
    const glm::vec3 zero(0);
    if (placement.scale != glm::vec3(1)) apply_op(Op::scale, formulas_.vector(placement.scale));
    if (placement.spin != zero) {
        const FormulaId spun = formulas_.make(Op::multiply, vector_type(3),
                                              {formulas_.vector(placement.spin), supplied(Supplied::time)});
        apply_op(Op::euler,
                 formulas_.make(Op::add, vector_type(3), {formulas_.vector(placement.rotate), spun}));
    } else if (placement.rotate != zero) {
        apply_op(Op::euler, formulas_.vector(placement.rotate));
    }
    if (placement.translate != zero) apply_op(Op::translate, formulas_.vector(placement.translate));
    if (const scene::Value* given = placement.transform) {
        const FormulaId last =
            given->is_expression()
                ? expression(*given)
                : formulas_.constant(matrix_type(4), to_numbers(*given, matrix_type(4), "transform"));
        if (formulas_.type(last) != matrix_type(4)) refuse_result(*given, formulas_.type(last), "mat4");
        apply(last);
    }
    return result;
}

FormulaId Scope::transform() {
    if (transform_) return *transform_;
    const std::optional<FormulaId> outer = placed(item_.entry.placement);
    const std::optional<FormulaId> inner =
        item_.object != nullptr ? placed(item_.object->placement) : std::nullopt;
    if (outer && inner) return transform_.emplace(formulas_.product(*outer, *inner));
    if (outer || inner) return transform_.emplace(outer ? *outer : *inner);
    return transform_.emplace(formulas_.resized(formulas_.number(1), matrix_type(4)));
}

FormulaId Scope::side(int axis) {
    const TextureShape& picture = builder_.scene.targets[0].shape;
    const FormulaId pixels = formulas_.number(size()[axis]);
    if (size() != glm::dvec2(picture.width, picture.height)) return pixels;
    return formulas_.adjustable(std::string(axis == 0 ? picture_width : picture_height), pixels);
}

FormulaId Scope::viewport_side(int axis) {
    return item_.entry.state.viewport().box ? formulas_.number(viewport_size()[axis]) : side(axis);
}

glm::dvec2 Scope::viewport_size() const {
    const std::optional<Box> box = item_.entry.state.viewport().box;
    return box ? glm::dvec2(std::max(box->width, 1), std::max(box->height, 1)) : size();
}

glm::dvec2 Scope::size() const {
    const TextureShape& shape = item_.entry.area;
    return {shape.width, shape.height};
}

}  // namespace gsplay::planning
