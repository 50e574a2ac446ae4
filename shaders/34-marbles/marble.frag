#version 330 core
// Paints a ball on a square, lit by a sun and by an even light from all around.

const vec3 toSun = vec3(-0.64, 0.6, 0.48);
const float ambient = 0.12;

in vec3 paint;
in vec2 offset;  // from -1 to 1 across the square
out vec4 pixel;

void main() {
    float inside = 1.0 - dot(offset, offset);
    if (inside < 0.0) discard;
    vec3 normal = vec3(offset, sqrt(inside));
    float sun = dot(normal, toSun);
    vec3 light = paint * paint * (ambient + sun);
    pixel = vec4(sqrt(light), 1.0);
}
