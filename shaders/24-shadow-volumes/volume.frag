#version 330 core
// Only the stencil count matters. This colour shows once color_mask lets it through.

out vec4 pixel;

void main() {
    pixel = vec4(0.03, 0.04, 0.08, 1.0);
}
