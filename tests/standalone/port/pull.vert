#version 450
#extension GL_EXT_multiview : require
layout(constant_id = 3) const float size = 0.1;
layout(binding = 0) readonly buffer Places { vec3 places[]; };
layout(location = 0) out vec2 tint;

void main() {
    vec3 place = places[gl_VertexIndex / 3];
    int corner = gl_VertexIndex % 3;
    tint = vec2(place.z, 1.0 - 0.5 * gl_ViewIndex);
    gl_Position = vec4(place.xy + size * vec2(corner & 1, corner >> 1), 0, 1);
}
