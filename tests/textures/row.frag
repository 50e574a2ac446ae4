#version 330 core
uniform sampler1D image;
in vec2 uv;
out vec4 color;
void main() { color = texture(image, uv.x); }
