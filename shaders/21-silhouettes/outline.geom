#version 330 core
// A triangle and its neighbours in, a fin for each of its edges on the outline out.
// Vertices 0, 2 and 4 are the triangle. Vertex 1 lies across the edge from 0 to 2, and so on.

layout(triangles_adjacency) in;
layout(triangle_strip, max_vertices = 12) out;

uniform mat4 viewProjection;
uniform float meshRadius;  // lengths are multiplied by it, to suit a model of any size
uniform vec3 viewPos;
uniform float inkWidth;  // 0..0.08

in Surface {
    vec3 position;
    vec3 normal;
    vec3 color;
} v[];

out vec3 paint;

bool facesCamera(int a, int b, int c) {
    vec3 normal = cross(v[b].position - v[a].position, v[c].position - v[a].position);
    return dot(normal, viewPos - v[a].position) > 0.0;
}

void finEnd(int i) {
    for (int outer = 0; outer < 2; ++outer) {
        paint = vec3(0.16, 0.11, 0.24);
        float reach = float(outer) * inkWidth * meshRadius;
        gl_Position = viewProjection * vec4(v[i].position + reach * v[i].normal, 1.0);
        EmitVertex();
    }
}

void main() {
    if (!facesCamera(0, 2, 4)) return;

    for (int from = 0; from < 6; from += 2) {
        int to = (from + 2) % 6;
        if (facesCamera(from, from + 1, to)) continue;
        finEnd(from);
        finEnd(to);
        EndPrimitive();
    }
}
