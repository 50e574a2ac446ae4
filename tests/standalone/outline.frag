#version 330 core
uniform mat4 model;
out vec4 color;

void main() {
    color = vec4(0.5 * model[3].w);
}
