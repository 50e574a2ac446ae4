#version 330 core
// One point in, a ribbon of ten triangles out.

layout(points) in;
layout(triangle_strip, max_vertices = 12) out;

flat out vec3 paint;

void main() {
    for (int i = 0; i < 12; ++i) {
        paint = vec3(1.0, float(i) / 11.0, float(i % 3) / 3.0);
        gl_Position = gl_in[0].gl_Position + vec4(0.16 * float(i), i % 2 == 0 ? -0.3 : 0.3, 0.0, 0.0);
        EmitVertex();
    }
}
