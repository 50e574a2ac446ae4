// Random numbers made of integers, which every driver works out alike. The well-known
// hash that takes the fraction of a large sine gives each driver other numbers.
#pragma once

uint scrambled(uint bits) {
    bits = (bits ^ (bits >> 16)) * 0x9e3779b1u + 0x6a09e667u;
    bits = (bits ^ (bits >> 15)) * 0xbb67ae85u;
    return bits ^ (bits >> 16);
}

// From 0 to 1, and always the same for one seed.
float random(int seed) {
    return float(scrambled(scrambled(uint(seed))) >> 8) / 16777216.0;
}

vec3 random3(int seed) {
    return vec3(random(3 * seed), random(3 * seed + 1), random(3 * seed + 2));
}

// Smooth hills from 0 to 1: random heights at whole coordinates, blended between.
float hills(vec2 at) {
    ivec2 cell = ivec2(floor(at));
    vec2 blend = smoothstep(0.0, 1.0, at - floor(at));
    int seed = cell.x + 4099 * cell.y;
    return mix(mix(random(seed), random(seed + 1), blend.x),
               mix(random(seed + 4099), random(seed + 4100), blend.x), blend.y);
}
