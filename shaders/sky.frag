#version 330 core
// An evening sky with a low sun, painted flat behind a scene.

uniform float aspect;
uniform vec3 zenithColor;
uniform vec3 hazeColor;
uniform vec3 sunColor = vec3(1.0, 0.97, 0.85);
uniform float horizon;  // 0..1
uniform vec2 sunPlace;  // 0..1

in vec2 place;
out vec4 pixel;

void main() {
    float height = clamp((place.y - horizon) / (1.0 - horizon), 0.0, 1.0);
    float fromSun = length((place - sunPlace) * vec2(aspect, 1.0));
    float glow = max(0.3 * exp2(-8.0 * fromSun), 1.0 - smoothstep(0.042, 0.046, fromSun));
    vec3 sky = mix(hazeColor, zenithColor, height * (1.6 - 0.6 * height));
    pixel = vec4(mix(sky, sunColor, glow), 1.0);
}
