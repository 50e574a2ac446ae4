#version 450
// tree.geom, ported.

layout(points) in;
layout(triangle_strip, max_vertices = 9) out;

layout(location = 0) out vec3 paint;

void corner(float right, float up) {
    gl_Position = gl_in[0].gl_Position + vec4(right, up, 0.0, 0.0);
    paint = vec3(0.1 + 0.5 * up, 0.45 + 0.5 * up, 0.4);
    EmitVertex();
}

void main() {
    for (int tier = 0; tier < 3; ++tier) {
        float foot = 0.25 * float(tier);
        float reach = 0.24 - 0.06 * float(tier);
        corner(-reach, foot);
        corner(reach, foot);
        corner(0.0, foot + 0.4);
        EndPrimitive();
    }
}
