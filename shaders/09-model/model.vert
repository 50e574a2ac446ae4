#version 330 core
// A mesh feeds inputs of the usual names: position, normal, texcoord, tangent and color.

in vec3 position;
in vec3 normal;
in vec2 texcoord;

uniform mat4 MVP;
uniform mat3 normalMatrix;

out vec3 facing;
out vec2 onTexture;

void main() {
    facing = normalMatrix * normal;
    onTexture = texcoord;
    gl_Position = MVP * vec4(position, 1.0);
}
