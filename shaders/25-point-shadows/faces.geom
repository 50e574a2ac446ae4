#version 330 core
// One triangle in world space in, a copy for each face of a cube map out.

layout(triangles) in;
layout(triangle_strip, max_vertices = 18) out;

uniform mat4 toFace[6];

out vec3 world;

void main() {
    for (int face = 0; face < 6; ++face) {
        for (int i = 0; i < 3; ++i) {
            gl_Layer = face;  // which layer of the target gets this triangle
            world = gl_in[i].gl_Position.xyz;
            gl_Position = toFace[face] * gl_in[i].gl_Position;
            EmitVertex();
        }
        EndPrimitive();
    }
}
