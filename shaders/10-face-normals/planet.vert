#version 330 core
// Raises land out of a ball, after which the mesh's own normals no longer fit.
#include "../lib/random.glsl"

in vec3 position;

uniform mat4 model;
uniform float relief;    // 0..1
uniform float seaLevel;  // 0..1

out float altitude;

void main() {
    vec3 at = position * 2.1 + 7.0;
    float land = 0.3 * (hills(at.xy) + hills(at.yz + 3.0) + hills(at.zx + 9.0)) + 0.1 * random(gl_VertexID);
    altitude = land - seaLevel;
    gl_Position = model * vec4(position * (1.0 + relief * max(altitude, 0.2 * altitude) * 1.6), 1.0);
}
