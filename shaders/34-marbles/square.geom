#version 330 core
// One coloured point in, a square out.

layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

uniform float aspect;

in Point {
    vec3 color;
} points[];

out vec3 paint;
out vec2 offset;

void main() {
    for (int corner = 0; corner < 4; ++corner) {
        vec2 side = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
        paint = points[0].color;
        offset = side;
        gl_Position = gl_in[0].gl_Position + 0.38 * vec4(side.x / aspect, side.y, 0.0, 0.0);
        EmitVertex();
    }
}
