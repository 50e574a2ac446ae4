#version 330 core
uniform sampler2D image;
uniform vec4 reach = vec4(0, 0, 1, 1);
in vec2 uv;
out vec4 color;
void main() { color = texture(image, uv * reach.zw + reach.xy); }
