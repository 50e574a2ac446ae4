#version 330 core
// One coloured point in, a hexagon of six slices out.

layout(points) in;
layout(triangle_strip, max_vertices = 16) out;

uniform float aspect;

in Point {
    vec3 color;
} points[];

out vec3 paint;

void corner(int spoke, float reach, float shade) {
    float angle = radians(60.0 * float(spoke));
    gl_Position = gl_in[0].gl_Position + reach * vec4(cos(angle) / aspect, sin(angle), 0.0, 0.0);
    paint = shade * points[0].color;
    EmitVertex();
}

void main() {
    for (int side = 0; side < 6; ++side) {
        float shade = side % 2 == 0 ? 1.0 : 0.75;
        corner(side, 0.0, shade);
        corner(side, 0.42, shade);
        corner(side + 1, 0.42, shade);
        EndPrimitive();
    }
}
