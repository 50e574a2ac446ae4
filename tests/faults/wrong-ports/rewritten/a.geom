#version 330 core
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
in vec3 dye[];
in float girth[];
out vec3 tint;
out vec3 normal;
out vec2 uv;
void main() {
    vec4 centre = gl_in[0].gl_Position;
    for (int i = 0; i < 4; ++i) {
        vec2 corner = vec2(i & 1, i >> 1);
        vec2 offset = (corner - 0.5) * girth[0] * 2.0;
        tint = dye[0];
        normal = vec3(offset, 0.4);
        uv = corner;
        gl_Position = centre + vec4(offset, 0.0, 0.0);
        EmitVertex();
    }
    EndPrimitive();
}
