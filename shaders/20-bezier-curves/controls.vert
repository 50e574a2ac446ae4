#version 330 core
// Each instance moves the four control points a little further along their drifts.

in vec2 position;
in vec2 drift;

uniform float time;
uniform float spread;  // 0..2

out float share;

void main() {
    share = float(gl_InstanceID) / 55.0;
    float sway = 1.0 + 0.3 * sin(time + 3.0 * share + 2.0 * float(gl_VertexID));
    gl_Position = vec4(position + spread * share * sway * drift, 0.0, 1.0);
}
