#pragma once

#include "glsl/edit/steps.hpp"

// Runs a geometry shader with no geometry stage: it and the vertex shader become files that another includes.
namespace gsplay::glsl::edit {

/// With its macros.
std::set<std::string> global_names(const StageFiles& text);

/// Lets both stand in one shader. What both declare is taken out of the second, and where they give one name
/// to two things, the vertex shader's gets another.
void share_one_scope(Shader& vertex, Shader& geometry);

/// Makes plain variables of inputs and outputs. `corners` is the length of a geometry shader's inputs.
/// Returns the statements that give its globals their first values again.
std::string make_function(Shader& shader, int corners);

/// One of the two, after those steps.
struct Library {
    const Shader& shader;
    std::vector<Slot> inputs{};
    std::vector<Slot> outputs{};
    std::string resets{};
    std::string file{};  ///< The name by which it is included.
};

/// A built-in output that only a geometry stage can hand to the fragment shader, as a flat varying.
struct PrimitiveValue {
    std::string built_in{};
    std::uint32_t location = 0;
};

struct RouteShaders {
    /// Those that take the two stages' place.
    std::map<Stage, std::string> texts{};
    DrawCall call{};
};

/// It also gives each library's `main` another name.
RouteShaders write_route(const Library& vertex, const Library& geometry, const GeometryLayout& layout,
                         const Locations& locations, const std::vector<PrimitiveValue>& values,
                         bool has_flat_varyings, const Wishes& wishes, Bindings& bindings);

}  // namespace gsplay::glsl::edit
