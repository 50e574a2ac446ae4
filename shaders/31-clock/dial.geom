#version 330 core
// One point in, the twelve marks of a clock's dial out.

layout(points) in;
layout(triangle_strip, max_vertices = 36) out;

uniform float aspect;

out vec3 paint;

void corner(vec2 offset, vec3 color) {
    gl_Position = gl_in[0].gl_Position + vec4(offset.x / aspect, offset.y, 0.0, 0.0);
    paint = color;
    EmitVertex();
}

void main() {
    for (int hour = 0; hour < 12; ++hour) {
        float turn = hour / 12;
        vec2 outward = vec2(sin(6.2832 * turn), cos(6.2832 * turn));
        vec2 across = 0.09 * vec2(outward.y, -outward.x);
        vec3 color = vec3(1.0 - 0.6 * turn, 0.8 - 0.55 * turn, 0.35 + 0.5 * turn);
        corner(0.5 * outward, color);
        corner(0.85 * outward + across, color);
        corner(0.85 * outward - across, color);
        EndPrimitive();
    }
}
