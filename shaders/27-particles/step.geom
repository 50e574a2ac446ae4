#version 330 core
// One particle in. None, one or many out.
#include "../lib/random.glsl"

layout(points) in;
layout(points, max_vertices = 81) out;

uniform float time;
uniform float timeDelta;
uniform int frame;
uniform float gravity;     // 0..6
uniform float wheelSpeed;  // -10..10

in Spark {
    vec3 position;
    vec3 velocity;
    float life;
} old[];

out vec3 outPosition;
out vec3 outVelocity;
out float outLife;

void emit(vec3 position, vec3 velocity, float life) {
    outPosition = position;
    outVelocity = velocity;
    outLife = life;
    EmitVertex();
}

// Emits a spark as it is some seconds later, unless it has burnt out by then.
void fly(vec3 position, vec3 velocity, float life, float seconds) {
    vec3 fall = vec3(0.0, -gravity * seconds, 0.0);
    if (life > seconds) emit(position + (velocity + 0.5 * fall) * seconds, velocity + fall, life - seconds);
}

// A spark leaves one of the wheel's three arms, backwards along the rim.
void launch(int seed, float secondsAgo) {
    vec3 chance = random3(2 * seed);
    float age = secondsAgo + chance.x / 60.0;
    float angle = wheelSpeed * (time - age) + 2.0944 * floor(3.0 * chance.y);
    vec3 arm = vec3(cos(angle), sin(angle), 0.0);
    vec3 velocity = vec3(arm.y, -arm.x, 0.0) * 2.0 + 0.6 * arm + 0.7 * (random3(2 * seed + 1) - 0.5);
    fly(0.25 * arm, velocity, 0.5 + 0.83 * chance.z, age);
}

void main() {
    if (old[0].life > 0.0) {
        fly(old[0].position, old[0].velocity, old[0].life, timeDelta);
        return;
    }
    emit(vec3(0.0), vec3(0.0), -1.0);

    // Sixty sparks a second. A new nozzle catches up, as if it had been burning for a while.
    int seed = (frame * 8192 + gl_PrimitiveIDIn) * 80;
    int due = old[0].life == 0.0 ? 80 : min(int(60.0 * timeDelta + random(seed)), 80);
    for (int i = 0; i < due; ++i) launch(seed + i, float(i) / 60.0);
}
