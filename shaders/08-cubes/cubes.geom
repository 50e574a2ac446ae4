#version 330 core
// One point in, a box out.
#include "../lib/palette.glsl"

layout(points) in;
layout(triangle_strip, max_vertices = 24) out;

uniform mat4 viewProjection;
uniform float time;
uniform float width;  // 0.01..0.125
uniform float swell;  // 0..1

out Surface {
    vec3 position;
    vec3 normal;
    vec3 color;
} surface;

vec3 centre;
vec3 halfSize;

// A face is a strip of its own, since its four corners share a normal that no other face has.
void face(vec3 right, vec3 up) {
    vec3 normal = cross(right, up);
    for (int corner = 0; corner < 4; ++corner) {
        vec2 side = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
        vec3 position = centre + halfSize * (normal + side.x * right + side.y * up);
        surface.position = position;
        surface.normal = normal;
        surface.color = sunset(position.y * 1.9 - 0.1);
        gl_Position = viewProjection * vec4(position, 1.0);
        EmitVertex();
    }
    EndPrimitive();
}

void main() {
    vec3 foot = gl_in[0].gl_Position.xyz;
    float away = length(foot.xz);
    float wave = 0.5 + 0.5 * cos(7.0 * away - 2.0 * time);
    halfSize = 0.5 * vec3(width, width + swell * wave * (1.5 - 0.9 * away), width);
    centre = foot + vec3(0.0, halfSize.y, 0.0);

    for (int turn = 0; turn < 2; ++turn) {
        float way = turn == 0 ? 1.0 : -1.0;
        face(vec3(way, 0, 0), vec3(0, 1, 0));  // front, then back
        face(vec3(0, way, 0), vec3(0, 0, 1));  // right, then left
        face(vec3(0, 0, way), vec3(1, 0, 0));  // top, then bottom
    }
}
