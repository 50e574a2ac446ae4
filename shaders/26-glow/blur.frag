#version 330 core
// Blurs along one direction. Two such passes cost 50 samples a pixel, where a square would cost 625.

uniform sampler2D source;
uniform vec2 stride;

in vec2 place;
out vec4 pixel;

void main() {
    vec4 sum = vec4(0.0);
    for (int i = -12; i <= 12; ++i) {
        float weight = float(13 - abs(i));
        sum += weight * weight * vec4(texture(source, place + float(i) * stride).rgb, 1.0);
    }
    pixel = sum / sum.a;
}
