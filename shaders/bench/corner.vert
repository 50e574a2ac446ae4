#version 330 core
// One corner of an instanced house: `corner` changes with the vertex, the rest with the instance.

layout(location = 0) in vec2 position;
layout(location = 1) in vec3 color;
layout(location = 2) in vec2 corner;

uniform float size;

out vec3 paint;

void main() {
    paint = color;
    gl_Position = vec4(position + corner * size, 0.0, 1.0);
}
