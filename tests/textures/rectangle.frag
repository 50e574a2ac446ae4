#version 330 core
uniform sampler2DRect image;
in vec2 uv;
out vec4 color;
void main() { color = texture(image, uv * vec2(textureSize(image))); }
