#version 330 core
// One spark in, a streak along its path and a faint halo out.
#include "../lib/palette.glsl"

layout(points) in;
layout(triangle_strip, max_vertices = 8) out;

uniform mat4 view;
uniform mat4 projection;
uniform float streak;  // 0..0.2 seconds

in Spark {
    vec3 position;
    vec3 velocity;
    float life;
} spark[];

out vec3 paint;
out vec2 offset;

void spot(vec2 along, float width, vec3 color) {
    vec4 centre = view * vec4(spark[0].position, 1.0);
    vec2 across = width * normalize(vec2(-along.y, along.x));
    for (int corner = 0; corner < 4; ++corner) {
        vec2 side = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
        paint = color;
        offset = side;
        gl_Position = projection * (centre + vec4(side.x * along + side.y * across, 0.0, 0.0));
        EmitVertex();
    }
    EndPrimitive();
}

void main() {
    if (spark[0].life <= 0.0) return;

    vec3 color = sunset(1.1 * spark[0].life + 0.1) * min(4.0 * spark[0].life, 1.0);
    spot(streak * (mat3(view) * spark[0].velocity).xy + 0.01, 0.011, 0.85 * color);
    spot(vec2(0.16, 0.0), 0.16, 0.016 * color);
}
