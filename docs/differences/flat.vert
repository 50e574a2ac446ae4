#version 330 core
in vec3 position;
in vec3 color;
flat out vec3 tint;

void main() {
    gl_Position = vec4(position, 1.0);
    tint = color;
}
