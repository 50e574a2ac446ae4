#version 450
layout(constant_id = 1) const bool blue = false;
layout(location = 0) in vec2 tint;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(tint, blue ? 1 : 0, 1);
}
