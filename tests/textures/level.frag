#version 330 core
uniform sampler2D image;
uniform float lod = 0.0;
in vec2 uv;
out vec4 color;
void main() { color = textureLod(image, uv, lod); }
