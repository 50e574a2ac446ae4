#version 330 core
in vec2 position;
in float shift;
flat out vec2 corner;

void main() {
    corner = position * 0.5 + 0.5;
    gl_Position = vec4(position + shift, 0, 1);
}
