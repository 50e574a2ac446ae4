#version 330 core
// Places a mesh's vertex in the world and on the screen.

in vec3 position;
in vec3 normal;

uniform mat4 model;         // from the mesh's own space to the world
uniform mat3 normalMatrix;  // the same for normals
uniform mat4 MVP;           // from the mesh's own space to clip space
uniform vec3 baseColor = vec3(0.9);

out Surface {
    vec3 position;
    vec3 normal;
    vec3 color;
} surface;

void main() {
    surface.position = vec3(model * vec4(position, 1.0));
    surface.normal = normalize(normalMatrix * normal);
    surface.color = baseColor;
    gl_Position = MVP * vec4(position, 1.0);
}
