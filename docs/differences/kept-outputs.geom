#version 330 core
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
out vec3 tint;

void main() {
    tint = vec3(1.0, 0.8, 0.2);
    for (int corner = 0; corner < 4; ++corner) {
        gl_Position = vec4(vec2(corner & 1, corner >> 1) * 1.2 - 0.6, 0.0, 1.0);
        EmitVertex();
#ifdef FORGETFUL
        tint = vec3(0.0);  // What a driver is free to do.
#endif
    }
}
