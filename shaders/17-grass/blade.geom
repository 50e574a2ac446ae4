#version 330 core
// One point in, a blade of grass out. A few carry a flower.
#include "../lib/random.glsl"

layout(points) in;
layout(triangle_strip, max_vertices = 21) out;

uniform mat4 viewProjection;
uniform vec3 viewPos;
uniform vec3 hazeColor;
uniform float time;
uniform float wind;      // 0..2
uniform float tallness;  // 0.1..0.8

out vec3 paint;

void emit(vec3 position, vec3 color) {
    paint = mix(color, hazeColor, 0.85 * smoothstep(1.0, 7.0, distance(position, viewPos)));
    gl_Position = viewProjection * vec4(position, 1.0);
    EmitVertex();
}

void petal(vec3 foot, float lean, float forward, vec3 color) {
    vec3 middle = foot + vec3(0.7 * lean, 0.012, forward + 0.1 * lean);
    emit(foot + vec3(0.0, -0.006, forward), 0.5 * color);
    emit(middle - vec3(0.013, 0.0, 0.0), 0.8 * color);
    emit(middle + vec3(0.013, 0.0, 0.0), color);
    emit(middle + vec3(0.4 * lean, 0.03, 0.0), 1.2 * color);
    EndPrimitive();
}

void main() {
    vec3 chance = random3(2 * gl_PrimitiveIDIn);
    vec3 jitter = random3(2 * gl_PrimitiveIDIn + 1) - 0.5;
    vec3 root = gl_in[0].gl_Position.xyz + 0.08 * vec3(jitter.x, 0.0, jitter.z);
    root.y = 0.3 * hills(0.6 * root.xz + 4.0) - 0.2;

    // A blade that stands well outside the view is not worth building.
    vec4 onScreen = viewProjection * vec4(root, 1.0);
    if (abs(onScreen.x) > onScreen.w + 0.8) return;

    bool flowers = gl_PrimitiveIDIn % 53 == 0;
    float gust = hills(1.1 * root.xz - vec2(0.9 * time, 0.0));
    float height = tallness * (flowers ? 1.15 : 0.5 + 0.6 * chance.x);
    vec3 lean = vec3(wind * gust + 0.7 * jitter.y, 0.0, chance.y - 0.5) * (flowers ? 0.4 : 1.0);
    float width = flowers ? 0.003 : 0.011;
    vec3 tipColor = mix(vec3(0.3, 0.6, 0.2), vec3(0.92, 0.88, 0.36), 0.6 * chance.z + 0.4 * gust);

    vec3 spine;
    for (int joint = 0; joint <= 4; ++joint) {
        float t = float(joint) / 4.0;
        spine = root + height * (vec3(0.0, t - 0.3 * t * t * dot(lean, lean), 0.0) + t * t * lean);
        vec3 color = mix(vec3(0.02, 0.12, 0.1), tipColor, t);
        vec3 across = width * (1.0 - t * t) * vec3(1.0, -1.5 * t * lean.x, 0.0);
        emit(spine - across, 0.8 * color);
        if (joint < 4) emit(spine + across, color);
    }
    EndPrimitive();

    if (flowers) {
        petal(spine, -0.017, 0.004, vec3(0.92, 0.24, 0.18));
        petal(spine, 0.017, 0.004, vec3(1.0, 0.46, 0.26));
        petal(spine, 0.0, 0.012, vec3(1.0, 0.32, 0.22));
    }
}
