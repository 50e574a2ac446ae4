#version 330 core
// Makes a star of a spiral galaxy from nothing but the vertex's number.
#include "../lib/palette.glsl"
#include "../lib/random.glsl"

uniform mat4 modelView;
uniform int arms;        // 1..6
uniform float twist;     // 0..12
uniform float starSize;  // 0.2..3

out Star {
    vec3 color;
    float radius;
} star;

void main() {
    vec3 chance = random3(4 * gl_VertexID);
    float away = 0.03 + chance.x * (0.8 + 0.4 * chance.x);
    float angle = twist * sqrt(away) + 6.2832 * float(gl_VertexID % arms) / float(arms);
    vec3 scatter = (random3(4 * gl_VertexID + 1) - random3(4 * gl_VertexID + 2)) * (0.1 + 0.4 * chance.y * chance.y);
    vec3 position = away * vec3(cos(angle), 0.0, sin(angle)) + scatter * vec3(1.0, 0.25, 1.0);

    // One in five is a wide, faint cloud.
    bool cloud = gl_VertexID % 5 == 0;
    vec3 color = ramp(away, vec3(1.0, 0.62, 0.3), vec3(0.9, 0.36, 0.6), vec3(0.4, 0.4, 1.0), vec3(0.25, 0.6, 1.0));
    star.color = cloud ? 0.028 * color : (color + 0.2) * 0.42;
    star.radius = starSize * (cloud ? 0.06 + 0.1 * chance.z : 0.0035 + 0.01 * pow(chance.z + 0.001, 30.0));
    gl_Position = modelView * vec4(position, 1.0);
}
