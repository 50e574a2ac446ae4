#version 330 core
// Flat faces, coloured by their distance from the middle.
#include "../lib/palette.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

in Surface {
    vec3 position;
    vec3 normal;
    vec3 color;
} corners[];

out Surface {
    vec3 position;
    vec3 normal;
    vec3 color;
} surface;

void main() {
    for (int i = 0; i < 3; ++i) {
        surface.position = corners[i].position;
        surface.normal = corners[0].normal + corners[1].normal + corners[2].normal;
        surface.color = sunset(1.4 - 0.13 * length(corners[i].position.xz));
        gl_Position = gl_in[i].gl_Position;
        EmitVertex();
    }
}
