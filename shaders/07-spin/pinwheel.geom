#version 330 core
// One point in, a turning pinwheel of four sails out.

layout(points) in;
layout(triangle_strip, max_vertices = 24) out;

uniform float time;    // in seconds
uniform float aspect;  // the picture's width over its height
uniform float speed;   // -6..6 radians a second

in Point {
    vec3 color;
} points[];

out vec3 paint;

void corner(vec2 offset, vec3 color) {
    // Clip space is stretched to the picture's shape. Dividing x by the aspect keeps circles round.
    gl_Position = gl_in[0].gl_Position + vec4(offset.x / aspect, offset.y, 0.0, 0.0);
    paint = color;
    EmitVertex();
}

void triangle(vec2 b, vec2 c, vec3 color) {
    corner(vec2(0.0), color);
    corner(b, color);
    corner(c, color);
    EndPrimitive();
}

void main() {
    float angle = time * speed;
    vec2 along = 0.4 * vec2(cos(angle), sin(angle));  // from the hub to a sail's tip

    for (int sail = 0; sail < 4; ++sail) {
        vec2 across = vec2(-along.y, along.x);  // a quarter turn further
        vec2 fold = 0.5 * (along + across);
        triangle(along, fold, points[0].color);
        triangle(fold, 0.5 * across, points[0].color * 0.6);
        along = across;
    }
}
