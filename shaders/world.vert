#version 330 core
// Leaves a vertex in world space, for a geometry shader that builds on it there.

in vec3 position;

uniform mat4 model;

void main() {
    gl_Position = model * vec4(position, 1.0);
}
