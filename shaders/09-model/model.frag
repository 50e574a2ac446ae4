#version 330 core
#include "../lib/light.glsl"

uniform sampler2D material;  // the material's picture, or one texel of its colour
uniform float ambient = 0.45;  // 0..1

in vec3 facing;
in vec2 onTexture;
out vec4 pixel;

void main() {
    vec3 sun = vec3(1.7, 1.4, 1.05) * max(dot(normalize(facing), toSun), 0.0);
    vec3 sky = vec3(0.75, 0.8, 1.3) * ambient;
    pixel = developed(linear(texture(material, onTexture).rgb) * (sun + sky));
}
