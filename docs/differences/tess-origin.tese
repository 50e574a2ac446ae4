#version 400 core
layout(quads, equal_spacing, ccw) in;

void main() {
    gl_Position = vec4(gl_TessCoord.xy * 1.2 - 0.6, 0.0, 1.0);
}
