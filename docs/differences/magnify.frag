#version 330 core
uniform sampler2D small;
out vec4 pixel;

void main() {
    pixel = texelFetch(small, ivec2(gl_FragCoord.xy) / 8, 0);
}
