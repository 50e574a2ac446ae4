#version 330 core
uniform samplerBuffer image;
in vec2 uv;
out vec4 color;
void main() { color = texelFetch(image, int(uv.x * 2.0)); }
