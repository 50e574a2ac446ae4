#version 330 core
uniform mat2 a, b, c;
out vec4 color;

void main() {
    vec2 product = a * b * c * floor(gl_FragCoord.xy / 20.0 + 1.0);
    bool odd = (floatBitsToUint(product.x) & 1u) == 1u;
    color = odd ? vec4(1.0, 0.8, 0.2, 1.0) : vec4(0.12, 0.12, 0.16, 1.0);
}
