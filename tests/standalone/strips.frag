#version 330 core
flat in vec2 corner;
layout(location = 0) out vec4 color;
layout(location = 1) out ivec4 number;

void main() {
    color = vec4(corner * 0.5, 0.25, 1);
    number = ivec4(corner * 9.0, -1, 0);
}
