#version 330 core
// One edge of a mesh in, a band that faces the camera out.
#include "../lib/light.glsl"
#include "../lib/palette.glsl"

layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;

uniform mat4 viewProjection;
uniform vec3 viewPos;
uniform float brightness;  // 0..40

out vec3 light;
out float offset;

void main() {
    vec3 along = gl_in[1].gl_Position.xyz - gl_in[0].gl_Position.xyz;
    for (int corner = 0; corner < 4; ++corner) {
        vec3 end = gl_in[corner >> 1].gl_Position.xyz;
        float side = float(corner & 1) * 2.0 - 1.0;
        float nearness = 0.02 + smoothstep(-0.6, 1.0, dot(end, normalize(viewPos)));
        vec3 neon = mix(vec3(1.0, 0.25, 0.6), vec3(0.2, 0.7, 1.0), smoothstep(-0.8, 0.8, end.y - 0.5 * end.x));
        light = brightness * nearness * linear(neon);
        offset = side;
        gl_Position = viewProjection * vec4(end + 0.014 * side * normalize(cross(along, viewPos - end)), 1.0);
        EmitVertex();
    }
}
