#version 330 core
// Three vertices with no data make one triangle that covers the picture, as far away as can be.

out vec2 place;  // from (0, 0) at the bottom left to (1, 1)

void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(place * 2.0 - 1.0, 1.0, 1.0);
}
