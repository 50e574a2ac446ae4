#version 330 core
// Runs once for each pixel that a primitive covers.

out vec4 pixel;

void main() {
    pixel = vec4(0.0, 1.0, 0.0, 1.0);  // red, green, blue, alpha
}
