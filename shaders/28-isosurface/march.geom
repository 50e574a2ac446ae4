#version 330 core
// Marching tetrahedra: one cell in, the surface inside it out.
#include "field.glsl"

layout(points) in;
layout(triangle_strip, max_vertices = 24) out;

uniform mat4 viewProjection;
uniform int cells;    // 6..40 along each side; the scene has points for 40
uniform float level;  // 0.6..3

out vec3 world;

// A corner of the cell is xyz and how far the field there is past the level. The surface is where that is 0.
// One over the root grows like a distance, which suits the straight blend below.
vec4 corner(int bits) {
    ivec3 cell = ivec3(gl_PrimitiveIDIn, gl_PrimitiveIDIn / cells, gl_PrimitiveIDIn / (cells * cells)) % cells;
    vec3 at = vec3(2 * (cell + (ivec3(bits, bits >> 1, bits >> 2) & 1)) - cells) / float(cells);
    return vec4(at, inversesqrt(level) - inversesqrt(field(at)));
}

void emitBetween(vec4 inside, vec4 outside) {
    vec3 crossing = mix(inside.xyz, outside.xyz, inside.w / (inside.w - outside.w));
    world = crossing;
    gl_Position = viewProjection * vec4(crossing, 1.0);
    EmitVertex();
}

void sort(inout vec4 a, inout vec4 b) {
    vec4 higher = a.w > b.w ? a : b;
    b = a.w > b.w ? b : a;
    a = higher;
}

// With the corners in order, from deepest inside to furthest out, only three cases are left.
void tetrahedron(vec4 a, vec4 b, vec4 c, vec4 d) {
    sort(a, b); sort(c, d); sort(a, c); sort(b, d); sort(b, c);
    if (a.w <= 0.0 || d.w > 0.0) return;

    if (b.w <= 0.0) {
        emitBetween(a, b); emitBetween(a, c); emitBetween(a, d);
    } else if (c.w <= 0.0) {
        emitBetween(a, c); emitBetween(a, d); emitBetween(b, c); emitBetween(b, d);
    } else {
        emitBetween(a, d); emitBetween(b, d); emitBetween(c, d);
    }
    EndPrimitive();
}

void main() {
    if (gl_PrimitiveIDIn >= cells * cells * cells) return;
    vec4 first = corner(0);
    if (abs(first.w) > 26.0 / float(cells)) return;  // far from the surface, as most cells are

    // The tetrahedra share the cell's long diagonal, and go round it by its six other corners.
    const int around[7] = int[](1, 3, 2, 6, 4, 5, 1);
    vec4 last = corner(7);
    for (int i = 0; i < 6; ++i) tetrahedron(first, corner(around[i]), corner(around[i + 1]), last);
}
