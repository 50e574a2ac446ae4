#version 400 core
// Lights each small triangle as one facet, so that the work of the tessellator shows.
#include "../lib/light.glsl"
#include "../lib/palette.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

uniform mat4 viewProjection;
uniform vec3 viewPos;
uniform vec3 hazeColor;

out vec3 paint;

void main() {
    vec3 a = gl_in[0].gl_Position.xyz;
    vec3 b = gl_in[1].gl_Position.xyz;
    vec3 c = gl_in[2].gl_Position.xyz;
    vec3 normal = normalize(cross(b - a, c - a));
    float height = (a.y + b.y + c.y) / 3.0;

    vec3 ground = ramp(height * 0.9, vec3(0.2, 0.42, 0.3), vec3(0.32, 0.36, 0.36), vec3(0.5, 0.42, 0.48), vec3(1.1));
    vec3 sun = vec3(2.4, 1.4, 0.85) * max(dot(normal, vec3(-0.8, 0.48, -0.36)), 0.0);
    vec3 land = developed(linear(ground) * (sun + vec3(0.22, 0.27, 0.55))).rgb;

    for (int i = 0; i < 3; ++i) {
        float away = distance(gl_in[i].gl_Position.xyz, viewPos);
        vec3 lake = mix(vec3(0.12, 0.3, 0.46), hazeColor, smoothstep(1.0, 11.0, away));
        paint = mix(mix(lake, land, smoothstep(0.0, 0.004, height)), hazeColor, 0.85 * smoothstep(3.0, 20.0, away));
        gl_Position = viewProjection * gl_in[i].gl_Position;
        EmitVertex();
    }
}
