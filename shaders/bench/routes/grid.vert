#version 330 core
// Stands a flat grid of points up to face the screen.

in vec3 position;

out vec3 pointColor;

void main() {
    pointColor = vec3(0.5 + 0.5 * position.xz, 0.6);
    gl_Position = vec4(position.xz, 0.0, 1.0);
}
