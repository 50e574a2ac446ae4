#version 330 core
// Takes the normal from the field and not from the triangles, so the surface looks smooth.
#include "../lib/light.glsl"
#include "../lib/palette.glsl"
#include "field.glsl"

uniform vec3 viewPos;

in vec3 world;
out vec4 pixel;

void main() {
    const float hues[5] = float[](0.45, 1.0, 0.0, 0.7, 0.85);
    vec3 downhill = vec3(0.0);
    vec4 color = vec4(0.0);
    for (int ball = 0; ball < 5; ++ball) {
        float weight = share(ball, world) * share(ball, world);
        downhill += weight * (world - balls[ball].xyz) / (balls[ball].w * balls[ball].w);
        color += weight * vec4(sunset(hues[ball]), 1.0);
    }
    pixel = developed(lit(color.rgb / color.a, normalize(downhill), normalize(viewPos - world)));
}
