#version 330 core

in vec3 light;
in float offset;  // from -1 to 1 across the band
out vec4 pixel;

void main() {
    float core = 1.0 - offset * offset;
    pixel = vec4(light * pow(max(core, 0.0), 3.0), 1.0);
}
