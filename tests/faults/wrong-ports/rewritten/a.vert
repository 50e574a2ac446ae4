#version 330 core
in vec2 position;
in vec3 color;
uniform float scale;
out vec3 dye;
out float girth;
void main() {
    vec2 moved = position * scale + vec2(0.05, -0.1);
    dye = color * 0.9;
    girth = 0.3 + 0.1 * position.x;
    gl_Position = vec4(moved, 0.2, 1.0);
}
