#version 330 core
// With no geometry shader, this stage feeds the fragment shader itself.

in vec2 position;
in vec3 color;

out vec3 paint;

void main() {
    paint = color;
    gl_Position = vec4(position, 0.0, 1.0);
}
