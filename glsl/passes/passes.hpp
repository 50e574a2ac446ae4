#pragma once

#include <map>
#include <string>
#include <vector>

#include "glsl/passes/options.hpp"
#include "glsl/spirv/unit.hpp"

// The steps from the SPIR-V that glslang makes of OpenGL GLSL to what Vulkan takes.
namespace gsplay::glsl {

/// glslang makes one `OpSelect` of `c ? a : b` on arrays of vectors, which SPIR-V 1.0 does not allow.
void lower_array_selections(Spirv& module);
/// In `?:`, `==` and constructors, glslang takes a struct or array from a uniform block for one from outside
/// it.
void match_block_types(Spirv& module);

/// Spells out products of matrices and vectors, and the functions made of them, in one driver's order.
void order_arithmetic(Spirv& module, Arithmetic driver);
/// GLSL leaves `%` of a negative number open. llvmpipe takes both operands as unsigned, and lavapipe does
/// not.
void make_remainders_unsigned(Spirv& module);

// Uniforms and samplers.

/// glslang passes a struct with samplers by reference, so a function that changes it would write to the
/// uniform. This gives such parameters a copy of all but the samplers, or drops the changes as Mesa does.
/// Returns the first change.
std::optional<Instruction> lower_changed_parameters(Spirv& module, bool drop_changes);
/// Gives a function that takes a struct with samplers, or an array of samplers, one copy for each uniform
/// that it is called with. Afterwards only single samplers are passed.
void specialise_functions(Spirv& module);
/// Turns large constant arrays into loose uniforms, and lists those with the constants as their initialisers.
void make_tables_uniforms(Units& units, std::vector<Uniform>& uniforms);
/// Moves loose uniforms into one block that the stages share, and samplers out of structs and arrays of
/// arrays.
void gather_uniforms(Units& units);
/// Vulkan has no rectangle textures, so their coordinates are divided by their size.
void lower_rectangles(Spirv& module);
/// Gives each block and sampler of the program one binding in set 0.
void assign_bindings(Units& units);

// Built-in variables.

/// Turns `gl_VertexID`, `gl_InstanceID`, `gl_DepthRange` and stream 0 into what Vulkan has.
void translate_built_ins(Spirv& module, const Options& options);
/// Applies the layout of `gl_FragCoord` and the `point-coord` convention.
void adjust_fragment_coordinates(Spirv& module, const Options& options);
/// Vulkan wants the same `gl_PerVertex` on both sides of each interface. Each keeps the members in use.
void match_per_vertex_blocks(Units& units, bool needs_point_size, bool needs_clip_distances);
/// Writes what OpenGL's state says of point size, clip planes and depth, in the last stage before the
/// rasteriser.
void apply_vertex_state(Spirv& module, const Options& options, bool writes_point_size);

// The tessellation and geometry stages.

/// What OpenGL does where there is no control shader: patches of so many vertices pass as they are.
Unit pass_through_control_stage(const Unit& evaluation, std::uint32_t vertices, const TessLevels& levels);

/// lavapipe writes a whole vector to change one component, so a control shader's invocations undo each other
/// in `v[gl_InvocationID] = x`. With a branch for each component, they take turns.
void branch_on_component_index(Spirv& module);

/// Starts no strip where `max_vertices` leaves no room for a whole primitive, which changes no picture.
void drop_surplus_strips(Spirv& module);

/// Drops vertices past `max_vertices`, and with `keep_outputs`, keeps outputs through `EmitVertex`.
void lower_emits(Spirv& module, bool keep_outputs);
/// What we add to each vertex, such as `gl_PointSize`, may take a shader past the components that one
/// invocation can put out. It then runs several times, and each invocation emits its share of the vertices.
void fit_output_budget(Spirv& module);

// How a port's code is declared, which changes nothing that it does.

/// For `gl_Layer` in the vertex stage, the renderer switches on the extension, and not the feature of
/// Vulkan 1.2 that glslang asks for.
void use_layer_extension(Spirv& module);
/// A storage block that is not marked so needs a feature, and barriers. Those of SPIR-V before 1.3 get the
/// later form, which a route can link.
void declare_storage_read_only(Spirv& module);

// Inputs and outputs.

/// Gives vertex inputs and fragment outputs that have no location the ones that the program binds.
void bind_locations(Unit& unit, const BoundLocations& locations);
/// Those of the first stage. Inputs that are never read are left out, so that nothing need feed them. Inputs
/// that share a location all read the last one declared there.
void locate_first_inputs(Unit& unit);
/// Also gives `gl_FragColor` to every colour attachment.
void locate_fragment_outputs(Unit& unit, int color_count);
/// The scalar variables that packing has split outputs into, by the name of each `Varying`.
using PackedOutputs = std::map<std::string, std::vector<Id>>;
/// Gives outputs and the inputs that they feed the same locations. `consumer` is null after the last stage.
PackedOutputs connect_stages(Unit& producer, Unit* consumer, const std::vector<std::string>& captured);
/// Takes out the streams and the transform feedback layout that a shader declares: the scene says what is
/// captured.
void remove_feedback_layout(Spirv& module);
/// Has transform feedback record outputs. With `changed_later`, built-in ones are recorded as they now stand.
void capture_outputs(Spirv& module, const std::vector<std::string>& names, const PackedOutputs& packed,
                     bool changed_later);

}  // namespace gsplay::glsl
