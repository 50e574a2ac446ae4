#version 330 core
in vec3 place;

void main() {
    gl_Position = vec4(place, 1);
}
