#version 330 core
// Four control points in, a curve out.
#include "../lib/palette.glsl"

layout(lines_adjacency) in;
layout(line_strip, max_vertices = 65) out;

uniform int segments;  // 1..64

in float share[];
out vec3 paint;

// De Casteljau's way: blend neighbours, then blend the blends, until one point is left.
vec4 bezier(float t) {
    vec4 a = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, t);
    vec4 b = mix(gl_in[1].gl_Position, gl_in[2].gl_Position, t);
    vec4 c = mix(gl_in[2].gl_Position, gl_in[3].gl_Position, t);
    return mix(mix(a, b, t), mix(b, c, t), t);
}

void main() {
    for (int i = 0; i <= segments; ++i) {
        paint = sunset(1.0 - share[0]);
        gl_Position = vec4(bezier(float(i) / float(segments)).xy, 0.0, 1.0);
        EmitVertex();
    }
}
