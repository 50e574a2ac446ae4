#version 330 core

layout(points) in;
layout(triangle_strip, max_vertices = 5) out;

in vec3 pointColor[];
out vec3 paint;

uniform float size;

void corner(float right, float up) {
    paint = pointColor[0];
    gl_Position = gl_in[0].gl_Position + vec4(right * size, up * size, 0.0, 0.0);
    EmitVertex();
}

void main() {
    corner(-1.0, -1.0);
    corner(1.0, -1.0);
    corner(-1.0, 1.0);
    corner(1.0, 1.0);
    corner(0.0, 2.0);
}
