#version 330 core
uniform vec4 box = vec4(-1, -1, 1, 1);
uniform float z = 0.0;
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(mix(box.xy, box.zw, uv), z, 1.0);
}
