#version 330 core
// One coloured point in, a flag with a white tip out.

layout(points) in;
layout(triangle_strip, max_vertices = 3) out;

in Point {
    vec3 color;
} points[];

out vec3 paint;

void corner(float right, float up, vec3 color) {
    gl_Position = gl_in[0].gl_Position + vec4(right, up, 0.0, 0.0);
    EmitVertex();
    paint = color;
}

void main() {
    corner(-0.16, 0.0, points[0].color);
    corner(0.16, 0.0, points[0].color);
    corner(0.0, -0.7, vec3(1.0));
    EndPrimitive();
}
