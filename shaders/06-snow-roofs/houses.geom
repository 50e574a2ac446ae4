#version 330 core
// A house whose vertices differ in colour.

layout(points) in;
layout(triangle_strip, max_vertices = 5) out;

in Point {
    vec3 color;
} points[];

out vec3 paint;

// Writing every output before each EmitVertex is what both specs ask for.
void corner(float right, float up, vec3 color) {
    gl_Position = gl_in[0].gl_Position + vec4(right, up, 0.0, 0.0);
    paint = color;
    EmitVertex();
}

void main() {
    vec3 wall = points[0].color;
    vec3 snow = vec3(1.0);

    corner(-0.2, -0.2, wall);
    corner(0.2, -0.2, wall);
    corner(-0.2, 0.2, wall);
    corner(0.2, 0.2, wall);
    corner(0.0, 0.4, snow);
    EndPrimitive();
}
