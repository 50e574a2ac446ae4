#version 330 core
// Four points in. The segment from the second to the third comes out as a wide band.

layout(lines_adjacency) in;
layout(triangle_strip, max_vertices = 4) out;

uniform float aspect;
uniform float thickness;  // 0.01..0.12

in vec3 color[];
out vec3 paint;

vec2 leftOf(vec2 from, vec2 to) {
    vec2 along = normalize(to - from);
    return vec2(-along.y, along.x);
}

// From a joint to where the left edges of its two segments cross, for a half width of 1.
vec2 mitre(int joint) {
    vec2 before = leftOf(gl_in[joint - 1].gl_Position.xy, gl_in[joint].gl_Position.xy);
    vec2 after = leftOf(gl_in[joint].gl_Position.xy, gl_in[joint + 1].gl_Position.xy);
    // A hairpin bend would throw the corner far away, so the length has a limit.
    return (before + after) / max(1.0 + dot(before, after), 0.1);
}

void main() {
    // Every other segment is darker, to show where they meet.
    float shade = gl_PrimitiveIDIn % 2 == 0 ? 1.0 : 0.8;

    for (int corner = 0; corner < 4; ++corner) {
        int joint = 1 + corner / 2;
        float side = corner % 2 == 0 ? 0.5 : -0.5;
        vec2 position = gl_in[joint].gl_Position.xy + side * thickness * mitre(joint);
        paint = color[joint] * shade;
        gl_Position = vec4(position.x / aspect, position.y, 0.0, 1.0);
        EmitVertex();
    }
}
