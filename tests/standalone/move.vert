#version 330 core
in vec2 position;
out vec3 place;
uniform float time;

void main() {
    place = vec3(position + time, 0.25 * gl_VertexID);
    gl_Position = vec4(0);
}
