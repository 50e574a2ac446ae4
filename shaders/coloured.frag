#version 330 core
// Shows the colour that the rasteriser has blended from the primitive's vertices.

in vec3 paint;
out vec4 pixel;

void main() {
    pixel = vec4(paint, 1.0);
}
