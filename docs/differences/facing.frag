#version 330 core
out vec4 pixel;

void main() {
    pixel = gl_FrontFacing ? vec4(0.2, 0.8, 0.4, 1.0) : vec4(1.0, 0.2, 0.2, 1.0);
}
