#version 330 core
// Hands a triangle on, with each corner's height above the opposite edge.
#include "../lib/palette.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

uniform vec2 resolution;

in Surface {
    vec3 position;
    vec3 normal;
    vec3 color;
} corners[];

out vec3 facing;
out vec3 inkColor;
noperspective out vec3 fromEdges;  // in pixels, so it is blended on the screen and not in the world

void main() {
    vec2 p[3];
    for (int i = 0; i < 3; ++i) p[i] = 0.5 * resolution * gl_in[i].gl_Position.xy / gl_in[i].gl_Position.w;
    float twiceArea = abs(determinant(mat2(p[1] - p[0], p[2] - p[0])));

    for (int i = 0; i < 3; ++i) {
        float height = twiceArea / distance(p[(i + 1) % 3], p[(i + 2) % 3]);
        fromEdges = height * vec3(equal(ivec3(i), ivec3(0, 1, 2)));
        facing = corners[i].normal;
        inkColor = lagoon(0.58 + 0.42 * corners[i].position.y - 0.15 * corners[i].position.x);
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
}
