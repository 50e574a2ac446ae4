#version 330 core

uniform vec3 lampColor;

out vec4 pixel;

void main() {
    pixel = vec4(lampColor + 0.45, 1.0);
}
