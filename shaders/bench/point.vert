#version 330 core
// One point for each house. The geometry shader builds it.

layout(location = 0) in vec2 position;
layout(location = 1) in vec3 color;

uniform vec2 shift;

out vec3 pointColor;

void main() {
    pointColor = color;
    gl_Position = vec4(position + shift, 0.0, 1.0);
}
