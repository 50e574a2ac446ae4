#version 330 core
in vec2 position;
in vec4 tint;
out vec4 paint;
void main() {
    paint = tint;
    gl_Position = vec4(position, 0.25, 1.0);
}
