#version 330 core
uniform sampler2DArray image;
uniform float layer = 0.0;
uniform float lod = 0.0;
in vec2 uv;
out vec4 color;
void main() { color = textureLod(image, vec3(uv, layer), lod); }
