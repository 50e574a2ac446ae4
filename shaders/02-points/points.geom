#version 330 core
// The smallest geometry shader: one point in, the same point out.

layout(points) in;                     // what each run is given
layout(points, max_vertices = 1) out;  // what it makes, and the most that it may make

void main() {
    // gl_in holds the vertices of the primitive that came in. A point has one.
    gl_Position = gl_in[0].gl_Position;
    EmitVertex();  // sends the outputs on as one vertex
}
