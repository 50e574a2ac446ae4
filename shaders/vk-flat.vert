#version 450
// flat.vert, ported. Vulkan matches inputs and outputs by location, so each states one.

layout(location = 0) in vec2 position;

void main() {
    gl_Position = vec4(position, 0.0, 1.0);
}
