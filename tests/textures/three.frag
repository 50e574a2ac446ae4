#version 330 core
layout(location = 0) out vec4 first;
layout(location = 1) out ivec4 second;
layout(location = 2) out vec4 third;
void main() {
    first = vec4(1, 0, 0, 1);
    second = ivec4(7);
    third = vec4(0, 0, 1, 1);
}
