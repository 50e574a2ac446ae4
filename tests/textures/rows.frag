#version 330 core
uniform sampler1DArray image;
in vec2 uv;
out vec4 color;
void main() { color = texture(image, vec2(uv.x, 1.0)); }
