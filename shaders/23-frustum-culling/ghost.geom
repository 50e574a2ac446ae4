#version 330 core
// One half of a box's face in, its two short edges out. The third is the face's diagonal.

layout(triangles) in;
layout(line_strip, max_vertices = 3) out;

out vec3 paint;

void main() {
    // The cube's triangles come in pairs, with the right angle second in one and third in the other.
    for (int i = 0; i < 3; ++i) {
        paint = vec3(0.28, 0.31, 0.48);
        gl_Position = gl_PrimitiveIDIn % 2 == 0 ? gl_in[i].gl_Position : gl_in[(i + 1) % 3].gl_Position;
        EmitVertex();
    }
}
