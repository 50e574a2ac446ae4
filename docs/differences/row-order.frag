#version 330 core
// A mountain under the sun, drawn from gl_FragCoord.
out vec4 pixel;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    ivec2 from_sun = at - ivec2(128, 128);
    pixel = vec4(0.2, 0.4, 0.8, 1.0);
    if (from_sun.x * from_sun.x + from_sun.y * from_sun.y < 256) pixel = vec4(1.0, 0.8, 0.2, 1.0);
    if (at.y < max(100 - abs(at.x - 60), 24)) pixel = vec4(0.2, 0.6, 0.2, 1.0);
}
