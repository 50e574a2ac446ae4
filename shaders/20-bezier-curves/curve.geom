#version 330 core
// Four control points in, a curve out.
#include "../lib/palette.glsl"

layout(lines_adjacency) in;
layout(line_strip, max_vertices = 65) out;

uniform int segments;  // 1..64

in float share[];
out vec3 paint;

// A blend of the control points. The weights are whole numbers, which no driver has to round.
vec4 bezier(int done, int left) {
    ivec4 weights = ivec4(left * left * left, 3 * left * left * done, 3 * left * done * done, done * done * done);
    mat4 controls = mat4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position, gl_in[3].gl_Position);
    return controls * vec4(weights);  // w is now the sum of the weights, and the rasteriser divides by it
}

void main() {
    for (int i = 0; i <= segments; ++i) {
        paint = sunset(1.0 - share[0]);
        gl_Position = bezier(i, segments - i);
        EmitVertex();
    }
}
