#version 330 core
// One coloured point in, one house of that colour out.

layout(points) in;
layout(triangle_strip, max_vertices = 5) out;

// A geometry shader's inputs are arrays, with an element for each vertex of the primitive.
in Point {
    vec3 color;
} points[];

out vec3 paint;

void corner(float right, float up) {
    gl_Position = gl_in[0].gl_Position + vec4(right, up, 0.0, 0.0);
    EmitVertex();
}

void main() {
    // Set once for all five vertices. OpenGL drivers keep an output after EmitVertex, though no
    // spec says so: `gsplay explain 5` tells what that means for a Vulkan port.
    paint = points[0].color;

    corner(-0.2, -0.2);
    corner(0.2, -0.2);
    corner(-0.2, 0.2);
    corner(0.2, 0.2);
    corner(0.0, 0.4);
    EndPrimitive();
}
