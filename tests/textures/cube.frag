#version 330 core
uniform samplerCube image;
uniform vec3 direction;
in vec2 uv;
out vec4 color;
void main() { color = texture(image, direction); }
