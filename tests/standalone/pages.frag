#version 330 core
uniform sampler2DArray pages;
uniform vec2 resolution;
out vec4 color;

void main() {
    vec2 at = gl_FragCoord.xy / resolution;
    color = texture(pages, vec3(fract(at.x * 3.0), at.y, floor(at.x * 3.0)));
}
