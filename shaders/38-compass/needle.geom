#version 330 core
// One point in, a compass needle out. Each is turned further anticlockwise than the last.

layout(points) in;
layout(triangle_strip, max_vertices = 6) out;

uniform float aspect;

out vec3 paint;

void corner(mat2 turn, vec2 offset, vec3 color) {
    vec2 turned = turn * offset;
    gl_Position = gl_in[0].gl_Position + vec4(turned.x / aspect, turned.y, 0.0, 0.0);
    paint = color;
    EmitVertex();
}

void main() {
    float angle = 0.5 * float(gl_PrimitiveIDIn);
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    for (int end = 0; end < 2; ++end) {
        vec3 color = end == 0 ? vec3(1.0, 0.36, 0.32) : vec3(0.84, 0.88, 0.96);
        corner(turn, vec2(-0.08, 0.0), color);
        corner(turn, vec2(0.08, 0.0), color);
        corner(turn, vec2(0.0, end == 0 ? 0.34 : -0.34), color);
        EndPrimitive();
    }
}
