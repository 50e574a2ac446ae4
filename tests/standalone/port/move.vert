#version 450
layout(location = 0) in vec2 position;
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec3 place;
layout(push_constant) uniform Clock { float time; };

void main() {
    place = vec3(position + time, 0.25 * gl_VertexIndex);
    gl_Position = vec4(0);
    gl_PointSize = 1.0;
}
