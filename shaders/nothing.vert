#version 330 core
// For a geometry shader that needs no input but the order to run.

void main() {
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
