#version 330 core
// One triangle of skin in, a tuft of hairs out.
#include "../lib/light.glsl"
#include "../lib/palette.glsl"
#include "../lib/random.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 40) out;  // 8 hairs of 5 vertices

uniform mat4 viewProjection;
uniform float meshRadius;  // lengths are multiplied by it, to suit a model of any size
uniform vec3 viewPos;
uniform float time;
uniform float hairLength;  // 0..0.5
uniform float droop;       // 0..1.5

in Surface {
    vec3 position;
    vec3 normal;
    vec3 color;
} skin[];

out vec3 paint;

void hair(vec3 root, vec3 normal, vec3 chance) {
    float reach = hairLength * meshRadius;
    vec3 place = root / meshRadius;
    vec3 pull = vec3(0.4 * sin(1.5 * time + 3.0 * place.y), -droop, 0.0) + 0.6 * (chance - 0.5);
    vec3 across = 0.025 * reach * normalize(cross(normal + pull, viewPos - root));
    vec3 coat = sunset(0.66 + 0.45 * place.y - 0.2 * place.x + 0.16 * (chance.z - 0.5));
    vec3 light = lit(coat, normal, normalize(viewPos - root)) + 0.15 * linear(coat);

    for (int i = 0; i < 5; ++i) {
        float t = float(i >> 1) / 2.0;
        vec3 spine = root + reach * (t * normal + t * t * pull);
        paint = developed(light * (0.12 + 1.5 * t * t)).rgb;  // little light gets down to the roots
        gl_Position = viewProjection * vec4(spine + across * (1.0 - t * t) * (i % 2 == 0 ? -1.0 : 1.0), 1.0);
        EmitVertex();
    }
    EndPrimitive();
}

void main() {
    // Fur on the far side would be hidden anyway.
    if (dot(skin[0].normal, normalize(viewPos - skin[0].position)) < -0.5) return;

    for (int i = 0; i < 8; ++i) {
        int seed = 16 * gl_PrimitiveIDIn + 2 * i;
        vec3 weights = random3(seed) + 0.01;
        weights /= weights.x + weights.y + weights.z;
        hair(mat3(skin[0].position, skin[1].position, skin[2].position) * weights,
             normalize(mat3(skin[0].normal, skin[1].normal, skin[2].normal) * weights), random3(seed + 1));
    }
}
