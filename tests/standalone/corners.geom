#version 330 core
layout(points) in;
layout(triangle_strip, max_vertices = 6) out;
uniform float size = 0.1;
uniform int layers = 1;
out vec2 tint;

void main() {
    for (int layer = 0; layer < min(layers, 2); ++layer) {
        for (int corner = 0; corner < 3; ++corner) {
            gl_Layer = layer;
            tint = vec2(gl_in[0].gl_Position.z, 1.0 - 0.5 * layer);
            gl_Position = vec4(gl_in[0].gl_Position.xy + size * vec2(corner & 1, corner >> 1), 0, 1);
            EmitVertex();
        }
        EndPrimitive();
    }
}
