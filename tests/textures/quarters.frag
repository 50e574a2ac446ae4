#version 330 core
// Red at the bottom left, green beside it, blue above it, and white at the top right.
in vec2 uv;
out vec4 color;
void main() {
    bvec2 high = greaterThan(uv, vec2(0.5));
    color = vec4(high.x == high.y, high.x, high.y, 1.0);
}
