#version 330 core
#include "../lib/light.glsl"

uniform samplerCubeShadow nearest;  // the target of that name
uniform vec3 lamp;
uniform float lampRange;  // 2..30
uniform vec3 lampColor;
uniform float softness;  // 0..0.03

in Surface {
    vec3 position;
    vec3 normal;
    vec3 color;
} surface;

out vec4 pixel;

// A shadow sampler compares our distance with the one it holds, and gives 1 where nothing is nearer.
float unshaded(vec3 fromLamp) {
    float away = length(fromLamp);
    float sum = 0.0;
    for (int tap = 0; tap < 4; ++tap) {
        vec3 nudge = vec3(tap & 1, tap >> 1, (tap ^ tap >> 1) & 1) * 2.0 - 1.0;
        sum += texture(nearest, vec4(fromLamp + softness * away * nudge, away / lampRange));
    }
    return sum / 4.0;
}

void main() {
    vec3 normal = normalize(surface.normal);
    vec3 fromLamp = surface.position - lamp;
    float facing = max(dot(normal, -normalize(fromLamp)), 0.0);

    // Looking up a point a little above the surface keeps it from shading itself.
    float reached = unshaded(fromLamp + length(fromLamp) / 32.0 * normal);
    vec3 direct = linear(lampColor) * (reached * facing / (0.06 + 0.09 * dot(fromLamp, fromLamp)));
    vec3 night = vec3(0.035, 0.045, 0.12) * (1.0 + 0.6 * dot(normal, toSun));
    float pool = 1.0 - smoothstep(3.0, 8.5, length(surface.position.xz));
    pixel = developed(pool * linear(surface.color) * (direct + night));
}
