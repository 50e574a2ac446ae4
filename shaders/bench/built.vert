#version 330 core
// A corner that the CPU has already put in its place.

layout(location = 0) in vec2 position;
layout(location = 1) in vec3 color;

out vec3 paint;

void main() {
    paint = color;
    gl_Position = vec4(position, 0.0, 1.0);
}
