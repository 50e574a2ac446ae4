#version 330 core
// Each instance is a smaller shell, cut by a plane that is tilted a little further.
#include "../lib/palette.glsl"

in vec3 position;

uniform mat4 viewProjection;
uniform float time;
uniform float cutDepth;  // -1..1
uniform float fan;       // 0..0.7

out vec3 world;
out vec3 color;
out float belowCut;

void main() {
    float shell = float(gl_InstanceID);
    world = position * (1.0 - shell * 0.09375);
    color = sunset(shell / 8.0);

    float angle = 0.55 + fan * shell * cos(0.7 * time);
    vec3 cutNormal = vec3(cos(angle), sin(angle), 0.625);
    belowCut = cutDepth + shell / 32.0 - dot(world, cutNormal);

    gl_ClipDistance[0] = belowCut;
    gl_Position = viewProjection * vec4(world, 1.0);
}
