#version 450
// card.geom, ported.

layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

layout(location = 0) out vec3 paint;

void main() {
    float depth = -0.8 + 0.3 * float(gl_PrimitiveIDIn * 5 % 6);
    for (int corner = 0; corner < 4; ++corner) {
        vec2 side = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
        paint = vec3(0.66 - 0.4 * depth, 0.42 - 0.3 * depth, 0.66 + 0.3 * depth);
        gl_Position = gl_in[0].gl_Position + vec4(side * vec2(0.2, 0.4), depth, 0.0);
        gl_Position.y = -gl_Position.y;
        EmitVertex();
    }
}
