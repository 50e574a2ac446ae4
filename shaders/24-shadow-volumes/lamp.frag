#version 330 core
#include "../lib/light.glsl"

uniform vec3 lamp;
uniform vec3 viewPos;
uniform float lampPower;  // 0..80

in Surface {
    vec3 position;
    vec3 normal;
    vec3 color;
} surface;

out vec4 pixel;

void main() {
    vec3 normal = normalize(surface.normal);
    vec3 toLamp = lamp - surface.position;
    vec3 toEye = normalize(viewPos - surface.position);

    // The light fades out early, to hide the jagged edge that a mesh's own shadow has.
    float facing = max(dot(normal, normalize(toLamp)) - 0.15, 0.0);
    float highlight = pow(max(dot(normal, normalize(normalize(toLamp) + toEye)), 0.0), 60.0);
    vec3 direct = vec3(1.5, 1.15, 0.8) * (lampPower * facing / dot(toLamp, toLamp));
    vec3 sky = vec3(0.13, 0.15, 0.3) * (0.8 + 0.5 * dot(normal, vec3(toEye.x, 1.0, toEye.z)));

    float pool = 1.0 - smoothstep(1.5, 6.5, length(surface.position.xz));
    vec3 light = (linear(surface.color) + 0.25 * highlight) * direct + linear(surface.color) * sky;
    pixel = developed(pool * pool * light + vec3(0.002, 0.002, 0.007));
}
