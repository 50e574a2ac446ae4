#include "common/plan/frame.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "common/plan/rules.hpp"

namespace gsplay {
namespace {

template <typename Integer>
std::uint32_t nearest_word(double value) {
    using Range = std::numeric_limits<Integer>;
    if (std::isnan(value)) return 0;
    return static_cast<std::uint32_t>(
        static_cast<Integer>(std::clamp<double>(std::round(value), Range::min(), Range::max())));
}

/// Returns the word after those written.
std::uint32_t* put_number(Scalar scalar, double value, std::uint32_t* word) {
    switch (scalar) {
        case Scalar::real: *word = std::bit_cast<std::uint32_t>(static_cast<float>(value)); break;
        case Scalar::real64:
            return std::ranges::copy(std::bit_cast<std::array<std::uint32_t, 2>>(value), word).out;
        case Scalar::integer: *word = nearest_word<std::int32_t>(value); break;
        case Scalar::unsigned_integer: *word = nearest_word<std::uint32_t>(value); break;
        case Scalar::boolean: *word = value != 0 ? 1 : 0; break;
    }
    return word + 1;
}

void put_numbers(std::span<const double> numbers, const FrameRules::Place& place, Frame& frame) {
    std::uint32_t* next = frame.words.data() + place.offset;
    for (const double number : numbers) next = put_number(place.type.scalar, number, next);
}

double number_at(Scalar scalar, const std::uint32_t* words, int index) {
    switch (scalar) {
        case Scalar::real: return std::bit_cast<float>(words[index]);
        case Scalar::real64: return std::bit_cast<double>(std::array{words[2 * index], words[2 * index + 1]});
        case Scalar::integer: return static_cast<std::int32_t>(words[index]);
        default: return words[index];
    }
}

}  // namespace

Frame evaluate(const Plan& plan, const FrameInput& input) {
    Frame frame{plan.uniform_words};
    if (!plan.rules) return frame;
    const FrameRules& rules = *plan.rules;
    const FormulaValues values(rules, input.camera.value_or(plan.camera), input);
    for (const FrameRules::Write& write : rules.writes)
        put_numbers(values.numbers(write.formula), write.place, frame);
    for (const auto& [name, numbers] : input.uniforms) {
        const auto places = rules.places_by_name.find(name);
        if (places == rules.places_by_name.end()) continue;
        for (const FrameRules::Place& place : places->second)
            if (std::ssize(numbers) == place.type.components()) put_numbers(numbers, place, frame);
    }

    if (!rules.culls.empty()) frame.culled.resize(plan.draws.size());
    for (const FrameRules::Cull& cull : rules.culls) {
        const Bounds world = transformed(cull.bounds, values.matrix(cull.model));
        if (cull.draw < frame.culled.size())
            frame.culled[cull.draw] = outside_view({world.low - cull.margin, world.high + cull.margin},
                                                   values.matrix(cull.view_projection));
    }
    return frame;
}

std::vector<std::uint32_t> to_words(Scalar scalar, const std::vector<double>& values) {
    std::vector<std::uint32_t> words(values.size() * ValueType{scalar}.words());
    std::uint32_t* next = words.data();
    for (const double value : values) next = put_number(scalar, value, next);
    return words;
}

std::vector<double> from_words(const ValueType& type, const std::uint32_t* words) {
    std::vector<double> values(type.components());
    for (int i = 0; i < type.components(); ++i) values[i] = number_at(type.scalar, words, i);
    return values;
}

std::vector<double> unfed_values(const ValueType& type, std::size_t count) {
    std::vector<double> values(count * static_cast<std::size_t>(type.components()));
    for (std::size_t index = 3; type.rows == 4 && index < values.size(); index += 4) values[index] = 1;
    return values;
}

}  // namespace gsplay
