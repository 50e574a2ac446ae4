#include "tools/port/block_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/plan/uniform_blocks.hpp"

namespace gsplay::port {
namespace {

bool is_by_rows(const glsl::MemberLayout& member) {
    return member.row_major && member.type.columns > 1;
}

std::uint32_t size_of(const ValueType& type) {
    return type.words() * sizeof(std::uint32_t);
}

ValueType stored_type(const glsl::MemberLayout& member) {
    const ValueType& type = member.type;
    if (type.columns == 1) return {type.scalar, type.rows};
    return {type.scalar, static_cast<int>(member.matrix_stride / size_of({type.scalar})),
            is_by_rows(member) ? type.rows : type.columns};
}

/// Converts an expression in doubles, as `evaluate` does for a uniform of this scalar type.
std::string converted(std::string value, const glsl::MemberLayout& member, Scalar scalar) {
    const ValueType stored = stored_type(member);
    if (scalar == Scalar::boolean)
        value = stored.rows == 1 ? fmt::format("bool({})", value)
                                 : fmt::format("glm::bvec{}({})", stored.rows, value);
    if (scalar == Scalar::integer || scalar == Scalar::unsigned_integer)
        value = fmt::format("glm::round({})", value);
    if (is_by_rows(member)) value = fmt::format("glm::transpose({})", value);
    const bool pads = stored.rows != (is_by_rows(member) ? member.type.columns : member.type.rows);
    return pads || stored.rows == 1 ? fmt::format("{}({})", glm_type(stored), value) : value;
}

std::string literal(const std::vector<double>& numbers, const glsl::MemberLayout& member) {
    const ValueType stored = stored_type(member);
    if (numbers.size() == 1 && stored.scalar == Scalar::real) return float_literal(numbers[0]);
    std::vector<std::string> texts(stored.components(), "0");
    for (int i = 0; i < std::ssize(numbers); ++i) {
        const int row = i % member.type.rows;
        const int column = i / member.type.rows;
        texts[is_by_rows(member) ? row * stored.rows + column : column * stored.rows + row] =
            stored.scalar == Scalar::real ? float_text(numbers[i]) : double_text(numbers[i]);
    }
    return texts.size() == 1 ? texts[0] : fmt::format("{{{}}}", fmt::join(texts, ", "));
}

std::string type_name(std::string variable) {
    variable[0] += 'A' - 'a';
    return variable + "Uniforms";
}

}  // namespace

BlockSource::BlockSource(const glsl::BlockLayout& block, std::string variable_name)
    : variable(std::move(variable_name)), type(type_name(variable)) {
    std::vector<glsl::MemberLayout> layouts = block.members;
    std::ranges::stable_sort(layouts, {}, &glsl::MemberLayout::offset);
    Identifiers names;
    definition = fmt::format("struct {} {{\n", type);
    std::size_t end = 0;
    const auto pad_to = [&](std::size_t offset) {
        if (offset > end)
            definition += fmt::format("    char {}[{}];\n", names.take("padding"), offset - end);
    };
    for (const glsl::MemberLayout& layout : layouts) {
        if (!members_.empty() && layout.offset == members_.back().layout.offset)
            continue;  // Another stage's view.
        const ValueType stored = stored_type(layout);
        if (layout.offset < end || stored.rows > 4)
            refuse("unsupported", {},
                   fmt::format("--cpp cannot write the block '{}' as a struct, for where '{}' lies",
                               block.name, layout.name));
        const std::size_t dot = layout.name.starts_with(block.name + '.') ? block.name.size() + 1 : 0;
        const bool is_array = layout.type.array_size > 0;
        const Member& member = members_.emplace_back(Member{
            layout, names.take(layout.name.substr(dot)), is_array && layout.array_stride > size_of(stored),
            std::vector<std::string>(layout.type.elements())});

        const bool aligns = layout.offset > end && layout.offset == round_up(end, 16);
        if (!aligns) pad_to(layout.offset);
        definition +=
            fmt::format("    {}{} {}{};\n", aligns ? "alignas(16) " : "",
                        member.padded ? fmt::format("Padded<{}, {}>", glm_type(stored), layout.array_stride)
                                      : glm_type(stored),
                        member.name, is_array ? fmt::format("[{}]", layout.type.array_size) : "");
        end = layout.offset + (is_array ? layout.array_stride * layout.type.array_size : size_of(stored));
    }
    if (block.push_constant || round_up(end, 16) < block.defaults.size()) pad_to(block.defaults.size());
    definition += "};";
}

void BlockSource::fill(const Plan& plan, const Bindings& bindings, Animation& animation,
                       std::vector<std::string>& statements) {
    for (Member& member : members_) {
        const glsl::MemberLayout& layout = member.layout;
        const auto slot = std::ranges::find(bindings.uniforms, layout.name, &UniformSlot::name);
        if (slot == bindings.uniforms.end()) continue;
        const ValueType element{layout.type.scalar, layout.type.rows, layout.type.columns};
        const bool is_array = layout.type.array_size > 0;
        for (int i = 0; i < std::min(layout.type.elements(), slot->type.elements()); ++i) {
            const std::size_t offset = slot->offset + i * element.words();
            const std::vector<double> numbers = from_words(element, &plan.uniform_words[offset]);
            std::string value;
            if (const FrameRules::Write* const write = animation.write_at(offset))
                value = converted(animation.expression(write->formula), layout, write->place.type.scalar);
            else if (const auto constant = animation.constant_for(layout.name, numbers))
                value = converted(animation.expression(*constant), layout, element.scalar);
            else if (!is_array || !member.values[i].empty() ||
                     std::ranges::count(numbers, 0.0) < std::ssize(numbers))
                value = literal(numbers, layout);
            if (std::exchange(member.values[i], value) != value)
                statements.push_back(fmt::format("{}.{}{}{} = {};", variable, member.name,
                                                 is_array ? fmt::format("[{}]", i) : "",
                                                 member.padded ? ".value" : "", value));
        }
    }
}

}  // namespace gsplay::port
