#version 330 core
#include "../lib/light.glsl"

uniform float inkWidth;  // 0..6

in vec3 facing;
in vec3 inkColor;
noperspective in vec3 fromEdges;
out vec4 pixel;

void main() {
    float nearest = min(fromEdges.x, min(fromEdges.y, fromEdges.z));
    float ink = clamp(0.5 * inkWidth + 0.5 - nearest, 0.0, 1.0);  // fades over one pixel

    float sun = 0.5 + 0.5 * dot(normalize(facing), toSun);
    pixel = vec4(mix(inkColor * (0.1 + 0.5 * sun * sun), inkColor * (0.5 + 0.6 * sun) + 0.12, ink), 1.0);
}
