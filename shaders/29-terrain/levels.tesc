#version 400 core
// Runs for each corner of a patch, and says how finely the patch is to be cut.

layout(vertices = 3) out;

uniform vec3 viewPos;
uniform float fineness;  // 1..120

// An edge's level depends only on its own ends. Both patches along it then agree, and no crack opens.
float levelOf(int a, int b) {
    vec3 middle = 0.5 * (gl_in[a].gl_Position.xyz + gl_in[b].gl_Position.xyz);
    return clamp(fineness / distance(middle, viewPos), 1.0, 32.0);
}

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    if (gl_InvocationID == 0) {
        vec3 levels = vec3(levelOf(1, 2), levelOf(2, 0), levelOf(0, 1));
        for (int edge = 0; edge < 3; ++edge) gl_TessLevelOuter[edge] = levels[edge];
        gl_TessLevelInner[0] = max(levels.x, max(levels.y, levels.z));
    }
}
