#version 450
// ribbon.frag, ported.

layout(location = 0) flat in vec3 paint;
layout(location = 0) out vec4 pixel;

void main() {
    pixel = vec4(paint, 1.0);
}
