#version 330 core
uniform vec4 paint = vec4(1);
out vec4 color;
void main() { color = paint; }
