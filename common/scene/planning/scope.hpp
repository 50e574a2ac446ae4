#pragma once

#include "common/scene/planning/plan_builder.hpp"

namespace gsplay::planning {

/// What names mean in one draw's expressions: the scene's uniforms first, then lights, then supplied values.
/// Within its own expression a uniform's name means what it would without that setting. Throws `Refusal`.
class Scope {
public:
    Scope(PlanBuilder& builder, const DrawItem& item, const KnownProgram& program);

    /// An expression that a setting holds, as its value or as an element.
    FormulaId expression(const scene::Value& text, const scene::Setting* within = nullptr);
    FormulaId supplied(Supplied value);
    /// The draw's transform, or what the scene sets `model` to.
    FormulaId model();
    FormulaId view_projection(std::size_t viewpoint);
    /// Whether anything has asked for the draw's transform.
    [[nodiscard]] bool took_transform() const { return transform_.has_value(); }

private:
    FormulaId eye(std::size_t viewpoint);
    FormulaId target(std::size_t viewpoint);
    FormulaId named(const std::string& name, const scene::Value& within);
    std::optional<FormulaId> setting_named(std::string_view name);
    FormulaId setting_value(const scene::Setting& setting);
    std::optional<FormulaId> viewpoint_part(std::string_view name);
    /// What the scene sets a supplied matrix to, where it does.
    FormulaId matrix(Supplied value);
    FormulaId view(std::size_t viewpoint);
    FormulaId projection(std::size_t viewpoint);
    FormulaId point(const scene::Value* given, Formula::Op fixed, std::size_t viewpoint);
    std::optional<FormulaId> placed(const scene::Placement& placement);
    FormulaId transform();
    /// The width or the height of the draw's target.
    FormulaId side(int axis);
    [[nodiscard]] glm::dvec2 size() const;
    /// The same of its first viewport.
    FormulaId viewport_side(int axis);
    [[nodiscard]] glm::dvec2 viewport_size() const;

    PlanBuilder& builder_;
    Formulas& formulas_;
    const DrawItem& item_;
    const KnownProgram& program_;
    std::vector<const scene::Value*> open_expressions_;
    std::vector<const scene::Setting*> open_settings_;
    std::unordered_map<const scene::Setting*, FormulaId> known_settings_;
    std::optional<FormulaId> transform_;
};

}  // namespace gsplay::planning
