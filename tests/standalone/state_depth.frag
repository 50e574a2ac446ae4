#version 330 core
uniform bool is_point = false;
in vec4 paint;
out vec4 color;
void main() {
    color = is_point ? vec4(step(0.5, gl_PointCoord.y), paint.gba) : vec4(gl_FragCoord.z, gl_FragCoord.y / 85.0, paint.ga);
}
