#version 330 core
// Each band of the picture shows other values.
uniform float new, pace;
uniform int errno;
uniform uvec2 EOF;
uniform bool now;
uniform bvec3 renderer;
uniform mat4 faces[6], ratios, MVP;
uniform vec4 edge;
uniform float long_list[300];
struct Lamp { vec3 hue; float power; };
uniform Lamp lamps[2];
layout(std140) uniform Layouts {
    mat3 turn;
    layout(row_major) mat3 by_rows;
    mat2 small;
    layout(row_major) mat3x2 wide;
    float steps[4];
} layouts;

uniform sampler2D levels, drawn, last;
uniform isampler2D numbers;
uniform samplerCube sky;
uniform sampler3D volume;
uniform sampler2DArray pages;
uniform samplerBuffer table;
out vec4 color;

vec3 band(int number, vec2 at) {
    int i = int(at.y * 16.0);
    switch (number) {
        case 0: return vec3(new, pace, float(errno) * 0.1);
        case 1: return vec3(vec2(EOF) * 0.1, now ? 0.8 : 0.2) + vec3(renderer) * 0.1;
        case 2: return faces[i % 6][i % 4].xyz * 0.3;
        case 3: return ratios[i % 4].xyz + MVP[i % 4].xyw * 0.1;
        case 4: return edge.xyz * vec3(20, 20, 0.5) + edge.w * 0.3 + long_list[284 + i];
        case 5: return lamps[i % 2].hue * 0.6 + lamps[i % 2].power * 0.3;
        case 6: return layouts.turn[i % 3] + layouts.by_rows[i % 3] * 0.4;
        case 7: return vec3(layouts.small[i % 2] + layouts.wide[i % 3] * 0.7, layouts.steps[i % 4]);
        case 8: return textureLod(levels, at, at.y * 8.0).rgb * 0.9;
        case 9: return textureLod(sky, vec3(cos(at.y * 9.0), at.y * 4.0 - 2.0, sin(at.y * 9.0)), 0.0).rgb * 0.9;
        case 10: return textureLod(volume, vec3(0.5, 0.5, at.y * 1.5), 0.0).rgb * 0.9;
        case 11: return textureLod(pages, vec3(at, i % 2), 0.0).rgb + texelFetch(table, i / 8).rgb * 0.5;
        case 12: return textureLod(last, at * 0.5, 0.0).rgb * 0.9;
        case 13: return vec3(textureLod(numbers, at.yy, 0.0).rgb) * 0.07;
    }
    return textureLod(drawn, at.yy, 0.0).rgb * 0.9;
}

void main() {
    vec2 at = gl_FragCoord.xy * edge.xy;
    color = vec4(fract(band(int(at.x * 16.0), at) + 0.013), 1);
}
