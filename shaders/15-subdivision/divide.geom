#version 330 core
// One triangle in, level * level triangles out.
#include "../lib/light.glsl"
#include "../lib/palette.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 108) out;  // of 7 components each

uniform mat4 viewProjection;
uniform float roundness;  // 0..2

in Corner {
    vec3 direction;
    vec3 centre;
    flat int level;
} corners[];

out vec3 paint;

// The point that lies `at` steps from the first corner, towards the second and the third.
vec3 gridPoint(ivec2 at) {
    vec3 steps = vec3(corners[0].level - at.x - at.y, at);
    vec3 onFace = mat3(corners[0].direction, corners[1].direction, corners[2].direction) * steps;
    return mix(onFace / float(corners[0].level), normalize(onFace), roundness);
}

void facet(ivec2 a, ivec2 b, ivec2 c) {
    vec3 p[3] = vec3[](gridPoint(a), gridPoint(b), gridPoint(c));
    vec3 normal = normalize(cross(p[1] - p[0], p[2] - p[0]));
    vec3 color = developed(lit(sunset(float(corners[0].level - 1) / 5.0), normal, vec3(0, 0, 1))).rgb;
    for (int i = 0; i < 3; ++i) {
        paint = color;
        gl_Position = viewProjection * vec4(corners[0].centre + p[i], 1.0);
        EmitVertex();
    }
    EndPrimitive();
}

void main() {
    for (int y = 0; y < corners[0].level; ++y)
        for (int x = 0; x + y < corners[0].level; ++x) {
            facet(ivec2(x, y), ivec2(x + 1, y), ivec2(x, y + 1));
            if (x > 0) facet(ivec2(x, y), ivec2(x, y + 1), ivec2(x - 1, y + 1));
        }
}
