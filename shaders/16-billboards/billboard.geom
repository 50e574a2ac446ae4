#version 330 core
// One point in view space in, a square that faces the camera out.

layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

uniform mat4 projection;

in Star {
    vec3 color;
    float radius;
} stars[];

out vec3 paint;
out vec2 offset;

void main() {
    for (int corner = 0; corner < 4; ++corner) {
        // In view space, x and y are the screen's own right and up.
        vec2 side = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
        paint = stars[0].color;
        offset = side;
        gl_Position = projection * (gl_in[0].gl_Position + vec4(side * stars[0].radius, 0.0, 0.0));
        EmitVertex();
    }
}
