#include "common/scene/planning/uniforms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "common/base/limits.hpp"
#include "common/scene/planning/numbers.hpp"

namespace gsplay::planning {
namespace {

using scene::Value;

/// A setting, or a part of one, that goes to a uniform or to one of its elements.
struct Assignment {
    const scene::Setting* setting = nullptr;
    const Value* value = nullptr;
    std::optional<int> element{};
    std::size_t level = 0;
};

/// What a uniform holds: numbers, with formulas in place of some, by the index of their first component.
struct UniformContents {
    std::vector<double> numbers{};
    std::map<int, FormulaId> formulas{};
};

/// The assignments to each uniform of a program, the one that wins last.
class Assignments {
public:
    Assignments(PlanBuilder& builder, const DrawItem& item, const KnownProgram& program,
                const OriginalSlots* original)
        : program_(program), by_uniform_(program.interface().uniforms.size()) {
        for (std::size_t i = 0; original != nullptr && i < original->names.size(); ++i)
            if (!program.uniforms_by_name.contains(original->names[i])) renamed_[original->names[i]] = {i};
        for (std::size_t level = item.levels.size(); level-- > 0;)
            for (const scene::Setting& setting : item.levels[level]->uniforms)
                if (assign(setting.name, {&setting, setting.value, std::nullopt, level}))
                    builder.used.insert(&setting);
    }

    [[nodiscard]] const std::vector<Assignment>& to(std::size_t uniform) const {
        return by_uniform_[uniform];
    }

private:
    [[nodiscard]] std::span<const std::size_t> named(const std::string& name) const {
        for (const auto* names : {&program_.uniforms_by_name, &renamed_})
            if (const auto found = names->find(name); found != names->end()) return found->second;
        return {};
    }

    bool assign(const std::string& name, const Assignment& assignment) {
        const std::span<const std::size_t> uniforms = named(name);
        for (const std::size_t uniform : uniforms) by_uniform_[uniform].push_back(assignment);
        return !uniforms.empty() || assign_element(name, assignment) || assign_outer_array(name, assignment);
    }

    bool assign_element(const std::string& name, Assignment assignment) {
        const std::size_t bracket = name.rfind('[');
        if (bracket == std::string::npos || !name.ends_with(']')) return false;
        int index = -1;
        if (std::from_chars(name.data() + bracket + 1, &name.back(), index).ptr != &name.back()) return false;
        const std::span<const std::size_t> uniforms = named(name.substr(0, bracket));
        for (const std::size_t uniform : uniforms) {
            const Uniform& declared = program_.interface().uniforms[uniform];
            if (index < 0 || index >= declared.type.array_size)
                refuse("wrong-shape", assignment.value->where(),
                       fmt::format("there is no '{}': '{}' is of type {}", name, declared.name,
                                   name_of(declared.type)));
            assignment.element = index;
            by_uniform_[uniform].push_back(assignment);
        }
        return !uniforms.empty();
    }

    /// An array of arrays is a uniform for each of its innermost ones.
    bool assign_outer_array(const std::string& name, Assignment assignment) {
        const Value& list = *assignment.value;
        if (list.items.empty() || !list.items.front().is(Value::Kind::list)) return false;
        for (std::size_t i = 0; i < list.items.size(); ++i) {
            assignment.value = &list.items[i];
            if (assign(fmt::format("{}[{}]", name, i), assignment)) continue;
            if (i == 0) return false;
            refuse("wrong-shape", list.where(),
                   fmt::format("'{}' has {} elements, not {}", name, i, list.items.size()));
        }
        return true;
    }

    const KnownProgram& program_;
    std::unordered_map<std::string, std::vector<std::size_t>> renamed_;
    std::vector<std::vector<Assignment>> by_uniform_;
};

/// Shaders declare the same supplied value in several sizes, as Shadertoy does `vec3 iResolution`.
std::optional<FormulaId> conform(Formulas& formulas, FormulaId value, const ValueType& wanted,
                                 std::optional<Supplied> meaning, const DrawState& state) {
    const ValueType found = formulas.type(value);
    if (same_shape(found, wanted)) return value;
    if (found.array_size > 0 || wanted.array_size > 0) return std::nullopt;
    const auto is_transform = [](const ValueType& type) { return type.rows >= 3 && type.columns >= 3; };
    if (meaning && is_transform(found) && is_transform(wanted)) return formulas.resized(value, wanted);
    if (wanted.columns > 1 || wanted.rows < found.rows) return std::nullopt;
    const auto join = [&](FormulaId a, FormulaId b) {
        return formulas.make(Formula::Op::join, vector_type(wanted.rows), {a, b});
    };
    const bool is_size = meaning == Supplied::resolution || meaning == Supplied::viewport;
    const Box box = meaning == Supplied::viewport ? state.viewport().box.value_or(Box{}) : Box{};
    if (is_size && wanted.rows == 4)
        return join(
            formulas.constant(vector_type(2), {static_cast<double>(box.x), static_cast<double>(box.y)}),
            value);
    if (is_size || meaning == Supplied::eye) return join(value, formulas.number(1));
    return meaning == Supplied::mouse ? std::optional(formulas.resized(value, wanted)) : std::nullopt;
}

Value zero_value(const ValueType& type) {
    if (type.array_size > 0) return scene::list_value({zero_value(element_type(type))});
    if (type.columns > 1)
        return scene::list_value(std::vector(type.columns, zero_value({type.scalar, type.rows})));
    if (type.rows > 1) return scene::list_value(std::vector(type.rows, zero_value({type.scalar})));
    return {.kind = type.scalar == Scalar::boolean ? Value::Kind::boolean : Value::Kind::number};
}

/// "lamps[].hue" for "lamps[12].hue".
std::string without_indices(std::string name) {
    for (std::size_t at = name.find('['); at != std::string::npos; at = name.find('[', at + 1))
        name.erase(at + 1, name.find(']', at) - at - 1);
    return name;
}

class UniformBinder {
public:
    UniformBinder(PlanBuilder& builder, const DrawItem& item, Scope& scope)
        : builder_(builder), item_(item), scope_(scope) {}

    UniformSlot bind(const Uniform& uniform, const std::vector<Assignment>& assignments,
                     std::optional<SuppliedName> supplied) {
        const auto& blocks = item_.entry.raw.blocks;
        if (const auto block = blocks.find(uniform.block); block != blocks.end() && !uniform.block.empty())
            return bind_from_file(uniform, assignments, block->second);
        count_bytes(sizeof(UniformSlot) + uniform.type.words() * sizeof(std::uint32_t));
        UniformSlot slot{uniform.name, uniform.type};
        UniformContents contents{uniform.initialiser};
        contents.numbers.resize(uniform.type.components());
        for (const Assignment& assignment : assignments) apply(assignment, uniform, contents);

        if (!assignments.empty())
            note_origin(assignments.back(), slot);
        else if (!supplied || !builder_.scene.supplies || !supply(supplied->value, uniform, contents, slot))
            leave_unset(uniform, slot);
        for (const auto& [first, formula] : contents.formulas)
            if (uniform.read) follows |= builder_.formulas.follows(formula);
        slot.offset = store_words(uniform, contents);
        return slot;
    }

    unsigned follows = Formula::nothing;

private:
    void count_bytes(std::size_t bytes) {
        builder_.uniform_bytes += bytes;
        if (builder_.uniform_bytes > limits::uniform_bytes)
            refuse("past-limit", item_.entry.where(),
                   fmt::format("the uniforms of all draws take more than the limit of {} bytes",
                               limits::uniform_bytes));
    }

    /// Draws that name the same bytes share what is read of them. Only the scene's own values lose to a file.
    UniformSlot bind_from_file(const Uniform& uniform, std::vector<Assignment> assignments,
                               const scene::RawArray& block) {
        std::erase_if(assignments, [&](const Assignment& assignment) {
            return item_.levels[assignment.level] == &builder_.scene.settings;
        });
        count_bytes(sizeof(UniformSlot));
        UniformSlot slot{uniform.name, uniform.type, 0, Origin::scene, "a raw file"};
        const std::tuple place{&uniform, block.file.native(), block.offset};
        const auto known = builder_.block_offsets.find(place);
        if (known != builder_.block_offsets.end() && assignments.empty()) {
            slot.offset = known->second;
            return slot;
        }
        count_bytes(uniform.type.words() * sizeof(std::uint32_t));
        UniformContents contents{builder_.raw_files.member(block, uniform)};
        for (const Assignment& assignment : assignments) apply(assignment, uniform, contents);
        for (const auto& [first, formula] : contents.formulas)
            if (uniform.read) follows |= builder_.formulas.follows(formula);
        slot.offset = store_words(uniform, contents);
        if (assignments.empty())
            builder_.block_offsets.emplace(place, slot.offset);
        else
            note_origin(assignments.back(), slot);
        return slot;
    }

    void apply(const Assignment& assignment, const Uniform& uniform, UniformContents& contents) {
        const ValueType element = element_type(uniform.type);
        const Value& value = *assignment.value;
        if (assignment.element)
            return put(value, *assignment.setting, element, *assignment.element, contents);
        if (uniform.type.array_size == 0 || value.is_expression())
            return put(value, *assignment.setting, uniform.type, 0, contents);
        if (!value.is(Value::Kind::list) || std::ssize(value.items) > uniform.type.array_size)
            refuse_shape(value, uniform.type, uniform.name);
        for (int i = 0; i < std::ssize(value.items); ++i)
            put(value.items[i], *assignment.setting, element, i, contents);
    }

    void put(const Value& value, const scene::Setting& setting, const ValueType& type, int element,
             UniformContents& contents) {
        const int size = element_type(type).components();
        const int first = element * size;
        if (!value.is_expression()) {
            std::ranges::copy(to_numbers(value, type, setting.name), contents.numbers.begin() + first);
            contents.formulas.erase(first);
            return;
        }
        Formulas& formulas = builder_.formulas;
        const FormulaId whole = scope_.expression(value, &setting);
        const std::optional<SuppliedName> meaning = supplied_named(std::string_view(value.text).substr(1));
        const bool is_one_name = value.text.find_first_of("+-*/(") == std::string::npos;
        const std::optional<FormulaId> fitted =
            conform(formulas, whole, type,
                    meaning && is_one_name ? std::optional(meaning->value) : std::nullopt, item_.entry.state);
        if (!fitted)
            refuse("wrong-shape", value.where(),
                   fmt::format("'{}' is of type {}, but \"{}\" gives a {}", setting.name, name_of(type),
                               value.text, name_of(formulas.type(whole))));
        for (int i = 0; i < type.elements(); ++i)
            contents.formulas[first + i * size] =
                type.array_size > 0 ? formulas.element(*fitted, i) : *fitted;
    }

    void note_origin(const Assignment& assignment, UniformSlot& slot) const {
        const Value& value = *assignment.value;
        const bool from_option = item_.levels[assignment.level] == &builder_.scene.options;
        slot.origin = value.is_expression() ? Origin::supplied : from_option ? Origin::option : Origin::scene;
        if (value.is_expression())
            slot.note = value.text;
        else
            slot.note = from_option
                            ? "--set"
                            : fmt::format("{}:{}", value.source->file.filename().string(), value.line);
    }

    bool supply(Supplied value, const Uniform& uniform, UniformContents& contents, UniformSlot& slot) {
        if (uniform.type.scalar == Scalar::boolean) return false;
        const std::optional<FormulaId> formula =
            conform(builder_.formulas, scope_.supplied(value), uniform.type, value, item_.entry.state);
        if (!formula) return false;
        contents.formulas[0] = *formula;
        slot.origin = Origin::supplied;
        slot.note = fmt::format("@{}", supplied_name(value));
        // Written out, the expression would mean a uniform that the scene sets under that name.
        const auto hides = [&](const scene::Settings* level) {
            return std::ranges::count(level->uniforms, slot.note.substr(1), &scene::Setting::name) > 0;
        };
        if (builder_.record != nullptr && std::ranges::none_of(item_.levels, hides))
            note_implied(builder_, item_, "uniforms", uniform.name, scene::text_value(slot.note));
        return true;
    }

    void leave_unset(const Uniform& uniform, UniformSlot& slot) {
        slot.origin = uniform.initialiser.empty() ? Origin::unset : Origin::initialiser;
        if (slot.origin == Origin::initialiser || !uniform.read || !builder_.scene.supplies) return;
        note_implied(builder_, item_, "uniforms", uniform.name, zero_value(uniform.type));
        if (!builder_.unset_uniforms.emplace(uniform.where.file, without_indices(uniform.name)).second)
            return;
        const bool is_transform = uniform.type == matrix_type(4);
        builder_.warn(
            "unset-uniform", uniform.where,
            fmt::format("the uniform '{}' is read and nothing sets it, so it is zero", uniform.name),
            fmt::format("Set it under [uniforms], or with --set {}=VALUE{}.", uniform.name,
                        is_transform ? ", such as @model or @MVP" : ""));
    }

    /// Appends its numbers to `Plan::uniform_words`, unless an equal uniform has, and returns the offset.
    std::size_t store_words(const Uniform& uniform, const UniformContents& contents) {
        const std::vector<std::uint32_t> words = to_words(uniform.type.scalar, contents.numbers);
        std::string key = uniform.name + '\0';
        append_bytes(key, &uniform.type);
        append_bytes(key, words.data(), words.size());
        for (const auto& [first, formula] : contents.formulas) {
            append_bytes(key, &first);
            append_bytes(key, &formula);
        }
        std::vector<std::uint32_t>& all = builder_.plan.uniform_words;
        const auto [known, is_new] = builder_.uniform_offsets.try_emplace(std::move(key), all.size());
        if (!is_new) return known->second;

        FrameRules& rules = builder_.formulas.rules;
        const std::size_t scalar_words = ValueType{uniform.type.scalar}.words();
        for (const auto& [first, formula] : contents.formulas)
            rules.writes.push_back(
                {formula, {all.size() + first * scalar_words, element_type(uniform.type)}});
        rules.places_by_name[uniform.name].push_back({all.size(), uniform.type});
        all.insert(all.end(), words.begin(), words.end());
        return known->second;
    }

    PlanBuilder& builder_;
    const DrawItem& item_;
    Scope& scope_;
};

/// Vulkan's blocks hold no booleans, so a port has integers for them.
bool has_the_same_words(const ValueType& a, const ValueType& b) {
    return same_shape(a, b) && (a.scalar == b.scalar || (!is_real(a.scalar) && !is_real(b.scalar)));
}

}  // namespace

BoundUniforms bind_uniforms(PlanBuilder& builder, const DrawItem& item, const KnownProgram& program,
                            Scope& scope, const OriginalSlots* original) {
    const std::vector<Uniform>& uniforms = program.interface().uniforms;
    const Assignments assignments(builder, item, program, original);
    UniformBinder binder(builder, item, scope);
    BoundUniforms bound;
    bound.slots.reserve(uniforms.size());
    for (std::size_t i = 0; i < uniforms.size(); ++i) {
        const Uniform& uniform = uniforms[i];
        const std::vector<Assignment>& own = assignments.to(i);
        const UniformSlot* theirs = original != nullptr ? original->slots[i] : nullptr;
        if (theirs == nullptr) {
            bound.slots.push_back(binder.bind(uniform, own, program.supplied[i]));
            continue;
        }
        // The port's own settings may also reach a uniform through an expression, such as its MVP.
        const bool may_differ =
            original->own_levels > 0 &&
            (theirs->origin == Origin::supplied || (!own.empty() && own.back().level < original->own_levels));
        if (has_the_same_words(uniform.type, theirs->type) && !may_differ) {
            bound.slots.push_back({uniform.name, uniform.type, theirs->offset, theirs->origin,
                                   fmt::format("the original's {}", theirs->name)});
            continue;
        }
        const std::optional<SuppliedName> supplied =
            supplied_named(theirs->note.substr(theirs->note.empty() ? 0 : 1));
        bound.slots.push_back(binder.bind(
            uniform, own, theirs->origin == Origin::supplied && supplied ? supplied : program.supplied[i]));
    }
    bound.follows = binder.follows;
    return bound;
}

}  // namespace gsplay::planning
