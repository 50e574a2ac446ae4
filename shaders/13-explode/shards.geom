#version 330 core
// One triangle in, a flying shard of four triangles out.
#include "../lib/light.glsl"
#include "../lib/random.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 12) out;

uniform mat4 viewProjection;
uniform float meshRadius;  // lengths are multiplied by it, to suit a model of any size
uniform vec3 viewPos;
uniform float time;
uniform float blast;  // 0..2

out vec3 paint;

void emit(vec3 position, vec3 color) {
    paint = color;
    gl_Position = viewProjection * vec4(position, 1.0);
    EmitVertex();
}

void main() {
    vec3 p[3] = vec3[](gl_in[0].gl_Position.xyz, gl_in[1].gl_Position.xyz, gl_in[2].gl_Position.xyz);
    vec3 normal = normalize(cross(p[1] - p[0], p[2] - p[0]));

    // gl_PrimitiveIDIn counts the triangles, so each can have a speed of its own.
    float chance = random(gl_PrimitiveIDIn);
    float side = smoothstep(-0.7, 0.9, dot(normal, vec3(0.85, 0.5, 0.0)));
    float flown = blast * (0.55 + 0.45 * cos(time)) * (0.05 + side * (0.15 + chance * chance));
    for (int i = 0; i < 3; ++i) p[i] += flown * meshRadius * normal;

    vec3 crust = developed(lit(vec3(0.24, 0.27, 0.42), normal, normalize(viewPos - p[0]))).rgb;
    for (int i = 0; i < 3; ++i) emit(p[i], crust);
    EndPrimitive();

    vec3 root = (p[0] + p[1] + p[2]) / 3.0 - 1.8 * distance(p[0], p[1]) * normal;
    for (int i = 0; i < 3; ++i) {
        vec3 ember = vec3(0.95, 0.25, 0.16) * (1.0 - 0.15 * float(i));
        emit(p[(i + 1) % 3], ember);
        emit(p[i], ember);
        emit(root, vec3(1.6, 1.3, 0.45));
        EndPrimitive();
    }
}
