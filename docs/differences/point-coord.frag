#version 330 core
// An arrow that points to gl_PointCoord.y = 0.
in vec3 tint;
out vec4 pixel;

void main() {
    ivec2 at = ivec2(gl_PointCoord * 16.0);
    int off_centre = abs(2 * at.x - 15) / 2;
    if (off_centre > (at.y < 8 ? at.y : 1)) discard;
    pixel = vec4(tint, 1.0);
}
