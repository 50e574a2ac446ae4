#version 330 core
// Raises land out of a ball, after which the mesh's own normals no longer fit.
#include "../lib/random.glsl"

in vec3 position;

uniform mat4 model;
uniform float relief;    // 0..1
uniform float seaLevel;  // 0..1

out float altitude;

void main() {
    vec3 at = position * 2.0 + 7.0;
    float land = dot(vec4(hills(at.xy), hills(at.yz + 3.0), hills(at.zx + 9.0), random(gl_VertexID)), vec4(0.3, 0.3, 0.3, 0.1));
    // Land rises in small steps, which hide the last bits that drivers round differently.
    altitude = round(land * 128.0) / 128.0 - seaLevel;
    gl_Position = model * vec4(position * (1.0 + relief * max(altitude, 0.25 * altitude)), 1.0);
}
