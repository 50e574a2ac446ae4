#version 330 core
// An instanced draw repeats the mesh. Each instance has a centre and a level of its own.

in vec3 position;
in vec2 centre;

uniform mat4 model;

out Corner {
    vec3 direction;
    vec3 centre;
    flat int level;
} corner;

void main() {
    corner.direction = mat3(model) * position;
    corner.centre = vec3(centre, 0.0);
    corner.level = min(gl_InstanceID + 1, 6);
}
