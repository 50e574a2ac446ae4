#version 330 core
#extension GL_ARB_viewport_array : require
layout(triangles) in;
layout(triangle_strip, max_vertices = 6) out;
void main() {
    for (int view = 0; view < 2; ++view) {
        for (int i = 0; i < 3; ++i) {
            gl_Position = gl_in[i].gl_Position;
            gl_ViewportIndex = view;
            EmitVertex();
        }
        EndPrimitive();
    }
}
