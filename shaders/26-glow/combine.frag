#version 330 core
#include "../lib/light.glsl"

uniform sampler2D sharp;  // a sampler reads the target of its name
uniform sampler2D blurred;
uniform float glow;  // 0..3

in vec2 place;
out vec4 pixel;

void main() {
    const vec3 night = vec3(0.002, 0.002, 0.008);
    pixel = developed(night + texture(sharp, place).rgb + glow * texture(blurred, place).rgb);
}
