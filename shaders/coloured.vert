#version 330 core
// Hands a position in clip space and a colour to the geometry shader.

in vec2 position;
in vec3 color;

// An interface block groups outputs. The next stage finds it by the block's name, Point.
out Point {
    vec3 color;
} point;

void main() {
    gl_Position = vec4(position, 0.0, 1.0);
    point.color = color;
}
