#version 330 core
// A triangle and its neighbours in, its share of a shadow volume out.

layout(triangles_adjacency) in;
layout(triangle_strip, max_vertices = 18) out;

uniform mat4 viewProjection;
uniform vec3 lamp;

vec3 at(int i) {
    return gl_in[i].gl_Position.xyz;
}

bool facesLamp(int a, int b, int c) {
    return dot(cross(at(b) - at(a), at(c) - at(a)), lamp - at(a)) > 0.0;
}

// Just behind the surface, which would otherwise fight its own shadow for depth.
void emitNear(int i) {
    gl_Position = viewProjection * vec4(at(i) + (at(i) - lamp) / 256.0, 1.0);
    EmitVertex();
}

// Many times as far from the lamp, which is well below the floor.
void emitFar(int i) {
    gl_Position = viewProjection * vec4(at(i) + (at(i) - lamp) * 16.0, 1.0);
    EmitVertex();
}

void main() {
    if (!facesLamp(0, 2, 4)) return;

    // Two caps close the volume, so that the count is right even with the camera inside it.
    emitNear(0); emitNear(2); emitNear(4);
    EndPrimitive();
    emitFar(0); emitFar(4); emitFar(2);
    EndPrimitive();

    for (int from = 0; from < 6; from += 2) {
        int to = (from + 2) % 6;
        if (facesLamp(from, from + 1, to)) continue;
        emitNear(from); emitFar(from); emitNear(to); emitFar(to);
        EndPrimitive();
    }
}
