// Ramps of colour, for t from 0 to 1.
#pragma once

vec3 ramp(float t, vec3 a, vec3 b, vec3 c, vec3 d) {
    vec3 reached = clamp(3.0 * t - vec3(0.0, 1.0, 2.0), 0.0, 1.0);
    return mix(mix(mix(a, b, reached.x), c, reached.y), d, reached.z);
}

vec3 sunset(float t) {
    return ramp(t, vec3(0.26, 0.24, 0.70), vec3(0.74, 0.26, 0.64), vec3(1.0, 0.42, 0.36), vec3(1.0, 0.82, 0.40));
}

vec3 lagoon(float t) {
    return ramp(t, vec3(0.22, 0.22, 0.66), vec3(0.12, 0.52, 0.82), vec3(0.18, 0.80, 0.70), vec3(0.86, 0.96, 0.60));
}
