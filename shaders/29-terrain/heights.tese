#version 400 core
// Runs for each vertex that the tessellator makes, and lifts it to the height of the land.
#include "../lib/random.glsl"

layout(triangles, equal_spacing, ccw) in;

uniform float peaks;  // 0..4

void main() {
    vec4 position = gl_TessCoord.x * gl_in[0].gl_Position + gl_TessCoord.y * gl_in[1].gl_Position +
                    gl_TessCoord.z * gl_in[2].gl_Position;

    // Folding smooth hills at their middle height makes ridges.
    vec2 at = 0.42 * position.xz + vec2(12.3, 7.7);
    float land = 0.0;
    for (float size = 0.5; size > 0.05; size *= 0.5) {
        land += size * (1.0 - abs(2.0 * hills(at) - 1.0));
        at = mat2(1.6, 1.2, -1.2, 1.6) * at;
    }
    float valley = smoothstep(-0.6, 4.2, abs(position.x - 0.8 * sin(0.5 * position.z)) + 0.12 * (2.0 - position.z));
    gl_Position = vec4(position.x, max(peaks * land * land * valley - 0.16, 0.0), position.z, 1.0);
}
