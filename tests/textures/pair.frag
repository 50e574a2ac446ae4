#version 330 core
uniform sampler2D image;
uniform sampler2D other;
in vec2 uv;
out vec4 color;
void main() { color = texture(image, uv) + texture(other, uv); }
