#pragma once

#include <string_view>

/// The GLSL around the user's functions. `$name` is a name that gives way to the user's own, and `@name`
/// stands for text that `route.cpp` makes.
namespace gsplay::glsl::edit::route_text {

/// Runs the two shaders, and hands what they emit to the route's `keep_vertex` and `keep_primitive`.
inline constexpr std::string_view running = R"(
// The draw's indices as a list, and its attributes.
layout(@indices_binding) readonly buffer $Indices { uint $indices[]; };
@attributes
// Plain variables and functions stand in for what only the two stages have.
@built_ins
void $emit_vertex();
void $end_primitive();

@defines#define EmitVertex $emit_vertex
#define EndPrimitive $end_primitive

@include_vertex
@vertex_macros@include_geometry

@undefines
@vertex_struct
void $keep_vertex(uint $number, $Vertex $vertex);
void $keep_primitive(uint $number, uvec3 $corners);

uint $vertex_count, $strip_length, $primitive_count;

void $emit_vertex() {
    if ($vertex_count == $most_vertices) return;
    $Vertex $vertex = $Vertex(@values);
@state    $keep_vertex($vertex_count, $vertex);
    uint $last = $vertex_count++;
    if (++$strip_length < $corners_out) return;
@corners}

void $end_primitive() {
    $strip_length = 0;
}

uint $primitives_in() {
    return $indices.length() / $corners_in;
}

// The vertex shader for each corner of a primitive, and then the geometry shader.
void $run_shaders(uint $instance, uint $primitive, uint $invocation) {
    for (uint $corner = 0; $corner < $corners_in; ++$corner) {
        uint $index = $indices[$primitive * $corners_in + $corner];
@before_vertex        $vertex_shader();
@after_vertex    }
@before_geometry    $vertex_count = $strip_length = $primitive_count = 0;
    $geometry_shader();
}
)";

inline constexpr std::string_view sizes = R"(
const uint $corners_in = @corners_in, $corners_out = @corners_out;  // of one primitive
const uint $invocations = @invocations;
const uint $most_vertices = @most_vertices, $most_primitives = @most_primitives;  // that one invocation emits
)";

inline constexpr std::string_view vertex = R"(
@outputs
uint $wanted_primitive, $wanted_corner;
$Vertex $recent[$corners_out];
$Vertex $wanted;

void $keep_vertex(uint $number, $Vertex $vertex) {
    $recent[$number % $corners_out] = $vertex;
}

void $keep_primitive(uint $number, uvec3 $corners) {
    if ($number == $wanted_primitive) $wanted = $recent[$corners[$wanted_corner] % $corners_out];
}

void main() {
    uint $run = gl_VertexIndex / ($most_primitives * $corners_out);
    uint $number = $run / $invocations;
    $wanted_primitive = gl_VertexIndex / $corners_out % $most_primitives;
    $wanted_corner = gl_VertexIndex % $corners_out;
    $wanted.$gs_Position = vec4(1e4, 1e4, 0.0, 1.0);  // out of sight, where the run makes no such primitive
    $run_shaders($number / $primitives_in(), $number % $primitives_in(), $run % $invocations);

    $Vertex $vertex = $wanted;
@writes}
)";

/// Each invocation has places of its own, which keeps the primitives in order.
inline constexpr std::string_view compute = R"(
layout(local_size_x = @lanes) in;
layout(@vertices_binding) writeonly buffer $Vertices { $Vertex $vertices[]; };
layout(@corners_binding) writeonly buffer $Corners { uint $vertex_of_corner[]; };

// Each run has places of its own in both buffers, which keeps the primitives in OpenGL's order.
uint $run;

void $keep_vertex(uint $number, $Vertex $vertex) {
    $vertices[$run * $most_vertices + $number] = $vertex;
}

void $keep_primitive(uint $number, uvec3 $corners) {
    for (uint $corner = 0; $corner < $corners_out; ++$corner)
        $vertex_of_corner[($run * $most_primitives + $number) * $corners_out + $corner] =
            $run * $most_vertices + $corners[$corner];
}

void main() {
    uint $instance = gl_WorkGroupID.y;
    uint $primitive = gl_GlobalInvocationID.x / $invocations;
    if ($primitive >= $primitives_in()) return;
    $run = $instance * $primitives_in() * $invocations + gl_GlobalInvocationID.x;
    $run_shaders($instance, $primitive, $run % $invocations);
    for (uint $unused = $primitive_count * $corners_out; $unused < $most_primitives * $corners_out; ++$unused)
        $vertex_of_corner[$run * $most_primitives * $corners_out + $unused] = ~0u;
}
)";

inline constexpr std::string_view compute_draw = R"(
@users_structs@vertex_struct
layout(@vertices_binding) readonly buffer $Vertices { $Vertex $vertices[]; };
layout(@corners_binding) readonly buffer $Corners { uint $vertex_of_corner[]; };

@outputs
void main() {
    uint $number = $vertex_of_corner[gl_VertexIndex];
    $Vertex $vertex = $vertices[$number == ~0u ? 0 : $number];
    if ($number == ~0u) $vertex.$gs_Position = vec4(1e4, 1e4, 0.0, 1.0);  // an unused place, out of sight
@writes}
)";

inline constexpr std::string_view mesh = R"(
const uint $lanes = @lanes;
layout(local_size_x = $lanes) in;
layout(@primitive, max_vertices = $lanes * $most_vertices, max_primitives = $lanes * $most_primitives) out;
@outputs
// Each lane has places of its own in the mesh, which keeps the primitives in OpenGL's order.
void $keep_vertex(uint $number, $Vertex $vertex) {
    uint $place = gl_LocalInvocationIndex * $most_vertices + $number;
@writes}

void $keep_primitive(uint $number, uvec3 $corners) {
    uint $place = gl_LocalInvocationIndex * $most_primitives + $number;
    @mesh_indices[$place] = gl_LocalInvocationIndex * $most_vertices + $corners@swizzle;
    gl_MeshPrimitivesEXT[$place].gl_CullPrimitiveEXT = false;
@primitive_writes}

void main() {
    SetMeshOutputsEXT($lanes * $most_vertices, $lanes * $most_primitives);
    uint $primitive = gl_GlobalInvocationID.x / $invocations;
    $primitive_count = 0;
    if ($primitive < $primitives_in())
        $run_shaders(gl_WorkGroupID.y, $primitive, gl_GlobalInvocationID.x % $invocations);
    for (uint $unused = $primitive_count; $unused < $most_primitives; ++$unused) {
        uint $place = gl_LocalInvocationIndex * $most_primitives + $unused;
        @mesh_indices[$place] = uvec3(0)@swizzle;
        gl_MeshPrimitivesEXT[$place].gl_CullPrimitiveEXT = true;
    }
}
)";

}  // namespace gsplay::glsl::edit::route_text
