#version 330 core
layout(std140) uniform Look { float gain; };
in vec4 paint;
out vec4 cover;
out vec4 color;
void main() {
    color = vec4(paint.rg * gain, gl_FragCoord.z, 1.0);
    cover = vec4(1.0, 0.6, 0.8, 1.0);
}
