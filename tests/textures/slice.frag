#version 330 core
uniform sampler3D image;
uniform float depth = 0.5;
uniform float lod = 0.0;
in vec2 uv;
out vec4 color;
void main() { color = textureLod(image, vec3(uv, depth), lod); }
