#version 330 core
// One point in, one line out.

layout(points) in;
layout(line_strip, max_vertices = 2) out;

const vec4 reach = vec4(0.1, 0.0, 0.0, 0.0);

void main() {
    // In a line strip, each vertex is joined to the one before it.
    gl_Position = gl_in[0].gl_Position - reach;
    EmitVertex();
    gl_Position = gl_in[0].gl_Position + reach;
    EmitVertex();
    EndPrimitive();  // a vertex after this would start a new strip
}
