#version 330 core
// Lights a surface that is given in world space.
#include "lib/light.glsl"

uniform vec3 viewPos;  // where the camera is

in Surface {
    vec3 position;
    vec3 normal;
    vec3 color;
} surface;

out vec4 pixel;

void main() {
    vec3 toEye = normalize(viewPos - surface.position);
    pixel = developed(lit(surface.color, normalize(surface.normal), toEye));
}
