// Each ball, a centre and a radius, gives off a field that is 1 at its radius and falls with distance.
#pragma once

uniform vec4 balls[5];

float share(int ball, vec3 at) {
    vec3 offset = at - balls[ball].xyz;
    return balls[ball].w * balls[ball].w / (dot(offset, offset) + 1e-6);
}

float field(vec3 at) {
    float sum = 0.0;
    for (int ball = 0; ball < 5; ++ball) sum += share(ball, at);
    return sum;
}
