#version 330 core
uniform usampler2D image;
in vec2 uv;
out vec4 color;
void main() { color = vec4(equal(texture(image, uv), uvec4(4294967295u, 16777217u, 0u, 1u))); }
