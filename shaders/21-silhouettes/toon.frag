#version 330 core
// Flat bands of colour, as in a comic.
#include "../lib/light.glsl"

in Surface {
    vec3 position;
    vec3 normal;
    vec3 color;
} surface;

out vec4 pixel;

float past(float edge, float value) {
    return smoothstep(edge - 0.012, edge + 0.012, value);
}

void main() {
    float sun = dot(normalize(surface.normal), toSun);
    vec3 color = surface.color * vec3(0.55, 0.5, 1.05);
    color = mix(color, surface.color * vec3(0.84, 0.72, 1.0), past(0.0, sun));
    color = mix(color, surface.color, past(0.42, sun));
    color = mix(color, surface.color + vec3(0.0, 0.26, 0.15), past(0.84, sun));
    pixel = vec4(mix(color, vec3(1.0, 0.97, 0.91), past(0.975, sun)), 1.0);
}
