#version 330 core
// One point in, a blade of grass out. A few carry a flower.
#include "../lib/random.glsl"

layout(points) in;
layout(triangle_strip, max_vertices = 16) out;

uniform mat4 viewProjection;
uniform vec3 viewPos;
uniform vec3 hazeColor;
uniform float time;
uniform float wind;      // 0..2
uniform float tallness;  // 0.1..0.8

out vec3 paint;

void emit(vec3 position, vec3 color) {
    paint = mix(color, hazeColor, 0.8 * smoothstep(1.5, 7.5, distance(position, viewPos)));
    gl_Position = viewProjection * vec4(position, 1.0);
    EmitVertex();
}

void main() {
    vec3 chance = random3(2 * gl_PrimitiveIDIn);
    vec3 jitter = random3(2 * gl_PrimitiveIDIn + 1) - 0.5;
    vec3 root = gl_in[0].gl_Position.xyz + 0.08 * vec3(jitter.x, 0.0, jitter.z);
    root.y = 0.3 * hills(0.6 * root.xz + 4.0) - 0.2;

    bool flowers = gl_PrimitiveIDIn % 53 == 0;
    float gust = hills(1.1 * root.xz - vec2(0.9 * time, 0.0));
    float height = tallness * (flowers ? 1.15 : 0.5 + 0.6 * chance.x);
    vec3 lean = vec3(wind * gust + 0.7 * jitter.y, 0.0, chance.y - 0.5) * (flowers ? 0.4 : 1.0);
    vec3 across = (flowers ? 0.003 : 0.012) * vec3(1.0, 0.0, jitter.x);
    vec3 tipColor = mix(vec3(0.3, 0.6, 0.2), vec3(0.92, 0.88, 0.36), 0.6 * chance.z + 0.4 * gust);

    vec3 spine;
    for (int joint = 0; joint <= 4; ++joint) {
        float t = float(joint) / 4.0;
        spine = root + height * (vec3(0.0, t - 0.3 * t * t * dot(lean, lean), 0.0) + t * t * lean);
        vec3 color = mix(vec3(0.02, 0.12, 0.1), tipColor, t);
        emit(spine - across * (1.0 - t * t), 0.8 * color);
        if (joint < 4) emit(spine + across * (1.0 - t * t), color);
    }
    EndPrimitive();

    // A cup of three rows, each wider than the one below.
    for (int corner = 0; flowers && corner < 6; ++corner) {
        int row = corner >> 1;
        vec3 rim = vec3(float(corner & 1) * 2.0 - 1.0, 0.0, 0.0) * vec3(0.008, 0.022, 0.025)[row];
        emit(spine + rim + vec3(0.0, vec3(-0.006, 0.008, 0.03)[row], 0.004), vec3(0.75, 0.1, 0.12) + 0.14 * float(row));
    }
}
