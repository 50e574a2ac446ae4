#version 330 core
// One point in, the twelve edges of a view frustum out.

layout(points) in;
layout(line_strip, max_vertices = 24) out;

uniform mat4 viewProjection;
uniform mat4 clipToWorld;  // undoes the watcher's projection and view

out vec3 paint;

// In clip space a frustum is the cube from -1 to 1. Three bits pick one of its corners.
void emit(int corner) {
    vec4 world = clipToWorld * vec4(vec3(corner & 1, corner >> 1 & 1, corner >> 2) * 2.0 - 1.0, 1.0);
    paint = vec3(1.0, 0.92, 0.7);
    gl_Position = viewProjection * (world / world.w);
    EmitVertex();
}

void main() {
    for (int corner = 0; corner < 8; ++corner)
        for (int bit = 1; bit < 8; bit *= 2) {
            if ((corner & bit) != 0) continue;
            emit(corner);
            emit(corner | bit);
            EndPrimitive();
        }
}
