#version 330 core
// Each instance moves the four control points a little further along their drifts.

in vec2 position;
in vec2 drift;

uniform float time;
uniform float spread;  // 0..2

out float share;

void main() {
    share = float(gl_InstanceID) / 64.0;
    float sway = 1.0 + 0.25 * sin(time + float(3 * gl_InstanceID + 128 * gl_VertexID) / 64.0);
    gl_Position = vec4(position + clamp(spread * share, 0.0, 2.0) * (sway * drift), 0.0, 1.0);
}
