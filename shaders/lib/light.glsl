// The light that most examples share.
#pragma once

const vec3 toSun = vec3(-0.48, 0.64, 0.6);

// Colours are written as a screen shows them. Light adds up only after that curve is taken off.
vec3 linear(vec3 color) {
    return color * color;
}

// Rolls bright light off towards white, and puts the screen's curve back.
vec4 developed(vec3 light) {
    return vec4(sqrt(1.0 - exp2(-2.0 * max(light, 0.0))), 1.0);
}

// A warm sun, a cool sky, a highlight, and a rim of light from behind. Directions have length 1.
vec3 lit(vec3 color, vec3 normal, vec3 toEye) {
    vec3 sun = vec3(1.45, 1.25, 1.0) * max(dot(normal, toSun), 0.0);
    vec3 sky = mix(vec3(0.09, 0.05, 0.11), vec3(0.17, 0.23, 0.40), 0.5 + 0.5 * normal.y);
    float highlight = pow(max(dot(normal, normalize(toSun + toEye)), 0.0), 70.0);
    float edge = clamp(1.0 - dot(normal, toEye), 0.0, 1.0);
    vec3 rim = vec3(0.20, 0.35, 0.70) * (pow(edge, 3.0) * max(normal.x, 0.0));
    return (linear(color) + 0.5 * highlight) * sun + linear(color) * sky + rim;
}
