#version 330 core
uniform isampler2D image;
in vec2 uv;
out vec4 color;
void main() { color = vec4(texture(image, uv * 3.0 - 1.0)) / -100.0; }
