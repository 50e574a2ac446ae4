#include "tools/compare/vertex_lists.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gsplay {
namespace {

enum class Likeness { same, rounded, different };

Likeness likeness_of(Scalar scalar, const std::vector<double>& a, const std::vector<double>& b,
                     double rounding) {
    // What is left of a subtraction carries the rounding of larger numbers.
    double scale = 0.1;
    for (const double value : a)
        if (std::isfinite(value)) scale = std::max(scale, std::abs(value));
    const bool real = scalar == Scalar::real || scalar == Scalar::real64;

    Likeness likeness = Likeness::same;
    for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
        if (a[i] == b[i] || (std::isnan(a[i]) && std::isnan(b[i]))) continue;
        if (!real || are_unequal_integers(a[i], b[i]) || !(std::abs(a[i] - b[i]) <= rounding * scale))
            return Likeness::different;
        likeness = Likeness::rounded;
    }
    return likeness;
}

bool same_words(const Primitives& gl, std::size_t gl_vertex, const Primitives& vk, std::size_t vk_vertex,
                const ColumnPair& pair) {
    const std::uint32_t* const first = &gl.words[gl_vertex * gl.stride + pair.gl.offset];
    return pair.gl.type == pair.vk.type &&
           std::equal(first, first + pair.gl.type.words(), &vk.words[vk_vertex * vk.stride + pair.vk.offset]);
}

struct PrimitiveComparison : ListComparison {
    std::size_t faults = 0;  ///< Values that differ, with positions weighing most.
};

enum class Winding { same = 1, opposite = 2 };

/// Compares a primitive with Vulkan's, whose corners start `rotation` further on.
PrimitiveComparison compare_rotated(const Primitives& gl, const Primitives& vk, std::size_t primitive,
                                    int rotation, Winding winding, const std::vector<ColumnPair>& pairs,
                                    const ListRules& rules) {
    PrimitiveComparison result;
    for (int corner = 0; corner < gl.corners; ++corner) {
        const std::size_t vertex = primitive * gl.corners + corner;
        const std::size_t other =
            primitive * gl.corners + (corner * static_cast<int>(winding) + rotation) % gl.corners;
        Likeness worst = Likeness::same;
        for (const ColumnPair& pair : pairs) {
            const bool position = pair.gl.name == "gl_Position";
            const ClipSpace space = position ? rules.space : pair.space;
            const bool mapped = space != ClipSpace{} || pair.upturned;
            if (!mapped && same_words(gl, vertex, vk, other, pair)) continue;

            Mismatch values{vertex, pair.gl.name, pair.gl.type.scalar, gl.values(vertex, pair.gl),
                            vk.values(other, pair.vk)};
            if (pair.upturned) {
                values.expected = values.gl;
                values.expected[1] = 1 - values.gl[1];
            } else if (mapped) {
                const glm::vec4 at =
                    space.from_opengl({values.gl[0], values.gl[1], values.gl[2], values.gl[3]});
                values.expected = {at.x, at.y, at.z, at.w};
            }
            const Likeness likeness =
                likeness_of(values.scalar, mapped ? values.expected : values.gl, values.vk,
                            position ? std::min(rules.rounding, float_rounding) : rules.rounding);
            worst = std::max(worst, likeness);
            if (likeness != Likeness::different) continue;
            result.faults += position ? pairs.size() : 1;
            if (!result.first) result.first = std::move(values);
        }
        result.differing += worst != Likeness::same ? 1 : 0;
        result.beyond_rounding += worst == Likeness::different ? 1 : 0;
    }
    return result;
}

}  // namespace

ListComparison compare_lists(const Primitives& gl, const Primitives& vk, const std::vector<ColumnPair>& pairs,
                             const ListRules& rules) {
    ListComparison total;
    const int rotations = gl.kind != Primitive::triangles ? 1 : rules.either_winding ? 6 : 3;
    for (std::size_t primitive = 0; primitive < std::min(gl.size(), vk.size()); ++primitive) {
        PrimitiveComparison best = compare_rotated(gl, vk, primitive, 0, Winding::same, pairs, rules);
        for (int rotation = 1; rotation < rotations && best.faults > 0; ++rotation) {
            const Winding winding = rotation < 3 ? Winding::same : Winding::opposite;
            PrimitiveComparison rotated = compare_rotated(gl, vk, primitive, rotation, winding, pairs, rules);
            if (rotated.faults < best.faults) best = std::move(rotated);
        }
        total.differing += best.differing;
        total.beyond_rounding += best.beyond_rounding;
        if (total.first || !best.first) continue;
        total.first = std::move(best.first);
        for (int rotation = 0; rotation < 3 && gl.kind == Primitive::triangles; ++rotation)
            if (compare_rotated(gl, vk, primitive, rotation, Winding::opposite, pairs, rules).faults == 0)
                total.first->reversed = true;
    }
    return total;
}

std::string text_of(const Mismatch& mismatch) {
    std::string text =
        fmt::format("{} is {} on OpenGL and {} on Vulkan", mismatch.varying,
                    value_text(mismatch.scalar, mismatch.gl), value_text(mismatch.scalar, mismatch.vk));
    if (!mismatch.expected.empty())
        text += ", where it should be " + value_text(mismatch.scalar, mismatch.expected);
    return mismatch.reversed ? text + "; the triangle winds the other way" : text;
}

}  // namespace gsplay
