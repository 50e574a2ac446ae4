#version 330 core
// One vertex of a mesh in, a line along its normal out.

layout(points) in;
layout(line_strip, max_vertices = 2) out;

uniform mat4 viewProjection;
uniform float meshRadius;  // lengths are multiplied by it, to suit a model of any size
uniform float reach;  // 0..0.5

in Surface {
    vec3 position;
    vec3 normal;
    vec3 color;
} vertex[];

out vec3 paint;

void main() {
    // Red, green and blue stand for x, y and z.
    vec3 direction = clamp(0.7 + 0.55 * vertex[0].normal, 0.0, 1.0);

    paint = 0.5 * direction;
    gl_Position = viewProjection * vec4(vertex[0].position, 1.0);
    EmitVertex();

    paint = direction;
    gl_Position = viewProjection * vec4(vertex[0].position + reach * meshRadius * vertex[0].normal, 1.0);
    EmitVertex();
}
