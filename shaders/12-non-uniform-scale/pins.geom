#version 330 core
// Shows the normals along the cut at z = 0. A geometry shader may emit nothing at all.

layout(points) in;
layout(line_strip, max_vertices = 2) out;

uniform mat4 viewProjection;
uniform float reach;  // 0..0.5

in Surface {
    vec3 position;
    vec3 normal;
    vec3 color;
} vertex[];

out vec3 paint;

void main() {
    if (abs(vertex[0].position.z) > 0.001) return;

    for (int end = 0; end < 2; ++end) {
        paint = mix(vertex[0].color, vec3(1.0), 0.3 + 0.6 * float(end));
        gl_Position = viewProjection * vec4(vertex[0].position + float(end) * reach * vertex[0].normal, 1.0);
        EmitVertex();
    }
}
