#version 330 core
// A round spot of light on a square, to be added to the picture.

in vec3 paint;
in vec2 offset;  // from -1 to 1 across the square
out vec4 pixel;

void main() {
    float inside = max(1.0 - dot(offset, offset), 0.0);
    pixel = vec4(paint * inside * inside, 0.0);
}
