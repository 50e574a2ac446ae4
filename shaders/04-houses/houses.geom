#version 330 core
// One point in, one house out.
//
//       5
//     3   4      The strip makes the triangles 1 2 3, 2 3 4 and 3 4 5.
//     1   2

layout(points) in;
layout(triangle_strip, max_vertices = 5) out;

void corner(float right, float up) {
    gl_Position = gl_in[0].gl_Position + vec4(right, up, 0.0, 0.0);
    EmitVertex();
}

void main() {
    corner(-0.2, -0.2);
    corner(0.2, -0.2);
    corner(-0.2, 0.2);
    corner(0.2, 0.2);
    corner(0.0, 0.4);
    EndPrimitive();
}
