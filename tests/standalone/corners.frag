#version 330 core
uniform bool blue = false;
in vec2 tint;
out vec4 color;

void main() {
    color = vec4(tint, blue ? 1 : 0, 1);
}
