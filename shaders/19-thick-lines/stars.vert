#version 330 core
// Each instance is a larger star, turned a little further.
#include "../lib/palette.glsl"

in vec2 position;

uniform float time;
uniform float twist;  // -0.2..0.2

out vec3 color;

void main() {
    float ring = float(gl_InstanceID);
    float angle = twist * ring * cos(0.6 * time);
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    color = sunset(1.0 - ring / 5.0);
    gl_Position = vec4(turn * position * (0.12 + 0.16 * ring) - vec2(0.0, 0.05), 0.0, 1.0);
}
