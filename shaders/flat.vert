#version 330 core
// Runs once for each vertex. The scene's positions are already in clip space, where the picture
// goes from -1 to 1 both ways.

in vec2 position;

void main() {
    gl_Position = vec4(position, 0.0, 1.0);
}
