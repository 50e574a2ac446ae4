#version 330 core
// Gives all three corners of a triangle one normal and one colour.
#include "../lib/palette.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

uniform mat4 viewProjection;

in float altitude[];

out Surface {
    vec3 position;
    vec3 normal;
    vec3 color;
} surface;

void main() {
    vec3 a = gl_in[0].gl_Position.xyz;
    vec3 b = gl_in[1].gl_Position.xyz;
    vec3 c = gl_in[2].gl_Position.xyz;
    vec3 normal = normalize(cross(b - a, c - a));  // points to where the corners run anticlockwise

    float height = (altitude[0] + altitude[1] + altitude[2]) / 3.0;
    vec3 sea = lagoon(0.5 + 1.2 * height);
    vec3 land = ramp(sqrt(max(height, 0.0)) * 1.2 + height, vec3(0.9, 0.82, 0.5), vec3(0.42, 0.7, 0.28), vec3(0.2, 0.46, 0.28), vec3(1.2));
    vec3 color = mix(sea, land, smoothstep(-0.005, 0.005, height));

    for (int i = 0; i < 3; ++i) {
        vec3 corner = gl_in[i].gl_Position.xyz;
        surface.position = corner;
        surface.normal = normal;
        surface.color = color;
        gl_Position = viewProjection * vec4(corner, 1.0);
        EmitVertex();
    }
}
