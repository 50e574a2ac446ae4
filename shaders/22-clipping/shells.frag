#version 330 core
#include "../lib/light.glsl"

uniform vec3 viewPos;

in vec3 world;
in vec3 color;
in float belowCut;
out vec4 pixel;

void main() {
    // The cut shows the backs of triangles, whose normals have to be turned round.
    vec3 normal = normalize(gl_FrontFacing ? world : -world);
    vec3 light = lit(color, normal, normalize(viewPos - world));
    if (!gl_FrontFacing) light = (light + 0.3 * linear(color)) * exp(-3.5 * belowCut);

    float rim = 1.0 - smoothstep(0.01, 0.017, belowCut);
    pixel = developed(mix(light, 2.0 * linear(color) + 0.4, rim));
}
