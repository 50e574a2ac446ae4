#version 330 core
// Keeps the distance from the lamp as depth, which means the same on all six faces.

uniform vec3 lamp;
uniform float lampRange;  // 2..30

in vec3 world;

void main() {
    gl_FragDepth = distance(world, lamp) / lampRange;
}
