#version 450
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
layout(location = 0) in vec3 vPaint[];
layout(location = 1) in float vRadius[];
layout(location = 0) out vec3 gPaint;
layout(location = 1) out vec3 gFacing;
layout(location = 2) out vec2 gPlace;
void emit(vec4 p) {
    gl_Position = p;
    gl_Position.y = -gl_Position.y;
    gl_Position.z = (p.z + p.w) * 0.5;
    EmitVertex();
}
void main() {
    for (int k = 0; k < 4; ++k) {
        gPlace = vec2(k & 1, k >> 1);
        vec2 away = (gPlace - 0.5) * vRadius[0] * 2.0;
        gFacing = vec3(away, 0.4);
        gPaint = vPaint[0];
        emit(gl_in[0].gl_Position + vec4(away, 0.0, 0.0));
    }
    EndPrimitive();
}
