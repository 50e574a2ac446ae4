#pragma once

#include <map>

#include "common/plan/rules.hpp"
#include "tools/port/source_text.hpp"

namespace gsplay::port {

/// glm's name for a type that is no array: "float", "glm::ivec2", "glm::dmat3x4".
std::string glm_type(const ValueType& type);

/// Writes a plan's formulas as C++ expressions, in doubles as `FormulaValues` works them out. They use glm,
/// `transforms.hpp` and a `Moment` called `now`.
class Animation {
public:
    /// A value that the scene names, or that several formulas use, becomes a constant: its line is added to
    /// `statements` when it is first needed.
    Animation(const Plan& plan, Identifiers& names, std::vector<std::string>& statements);

    /// The rule that writes the word at this offset of `Frame::words`, or null.
    [[nodiscard]] const FrameRules::Write* write_at(std::size_t offset) const;
    std::string expression(FormulaId id) { return term(id, 0).text; }
    /// The constant that stands for a uniform in the scene's expressions, if they use it with this value.
    [[nodiscard]] std::optional<FormulaId> constant_for(const std::string& uniform,
                                                        const std::vector<double>& value) const;
    /// The condition under which a draw is not culled. Empty if it never is.
    std::string visible(std::size_t draw);

    std::vector<std::string> cameras;  ///< The definitions of those that the expressions so far use.

private:
    enum class Binding { sum, product, atom };
    struct Term {
        std::string text;
        Binding binding = Binding::atom;
    };

    /// Arrays are written element by element. Other values ignore `element`.
    Term term(FormulaId id, int element);
    Term spelled_out(FormulaId id, int element);
    Term operation(const Formula& formula, int element, char sign);
    Term of_viewpoint(const Formula& formula);
    std::string call(std::string_view function, const Formula& formula, int element);
    std::string resized(const Formula& formula);
    void add_components(FormulaId id, std::vector<std::string>& components);
    const std::string& camera(std::size_t index);

    const Plan& plan_;
    const FrameRules& rules_;
    Identifiers& names_;
    std::vector<std::string>& statements_;
    std::map<std::size_t, const FrameRules::Write*> writes_;
    std::map<FormulaId, std::string> wishes_;  ///< Of the formulas that are to become constants.
    std::map<FormulaId, std::string> constants_;
    std::map<std::size_t, std::string> camera_names_;
    std::map<std::string, std::string> box_names_;
};

}  // namespace gsplay::port
