#version 330 core
// Four control points in, the handles of a drawing program out.

layout(lines_adjacency) in;
layout(line_strip, max_vertices = 28) out;

uniform float aspect;

out vec3 paint;

void emit(int point, vec2 offset, float grey) {
    paint = vec3(grey);
    gl_Position = gl_in[point].gl_Position + vec4(offset.x / aspect, offset.y, 0.0, 0.0);
    EmitVertex();
}

void main() {
    for (int point = 0; point < 4; ++point) {
        emit(point, vec2(0.0), 0.6);
        if (point % 2 == 1) EndPrimitive();
    }
    for (int point = 0; point < 4; ++point) {
        vec2 offset = vec2(0.025, 0.0);
        for (int corner = 0; corner < 5; ++corner) {
            emit(point, offset, 1.0);
            offset = vec2(-offset.y, offset.x);
        }
        EndPrimitive();
    }
}
