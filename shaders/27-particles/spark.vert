#version 330 core
// Each input reads the captured output of its name.

in vec3 inPosition;
in vec3 inVelocity;
in float inLife;

out Spark {
    vec3 position;
    vec3 velocity;
    float life;  // seconds left. A nozzle has 0 at first, and then -1.
} spark;

void main() {
    spark.position = inPosition;
    spark.velocity = inVelocity;
    spark.life = inLife;
}
