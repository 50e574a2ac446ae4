#version 400 core
layout(vertices = 1) out;

void main() {
    gl_TessLevelInner = float[](4.0, 4.0);
    gl_TessLevelOuter = float[](4.0, 4.0, 4.0, 4.0);
}
