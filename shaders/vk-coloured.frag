#version 450
// coloured.frag, ported.

layout(location = 0) in vec3 paint;
layout(location = 0) out vec4 pixel;

void main() {
    pixel = vec4(paint, 1.0);
}
