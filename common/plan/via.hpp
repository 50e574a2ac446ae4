#pragma once

#include <array>
#include <string_view>

namespace gsplay {

/// The route by which Vulkan runs a geometry shader: in the geometry stage, or as a part of another.
enum class Via { geometry, vertex, compute, mesh };

inline constexpr std::array all_vias{Via::geometry, Via::vertex, Via::compute, Via::mesh};

constexpr std::string_view name_of(Via via) {
    switch (via) {
        case Via::geometry: return "geometry";
        case Via::vertex: return "vertex";
        case Via::compute: return "compute";
        case Via::mesh: return "mesh";
    }
    return {};
}

}  // namespace gsplay
