#version 330 core
in vec3 tint;
in vec3 normal;
in vec2 uv;
uniform vec3 sun;
out vec4 pixel;
float lit(vec3 facing, vec3 towards) {
    return max(dot(facing, towards), 0.0);
}
void main() {
    if (length(uv - 0.5) > 0.6) discard;
    vec3 n = normalize(normal);
    vec3 l = normalize(sun);
    float light = lit(n, l);
    float ambient = 0.15;
    if (uv.x > 0.7)
        ambient = 0.3;
    float stripes = 0.0;
    for (int i = 1; i <= 3; ++i)
        stripes += sin(uv.y * float(i) * 2.0) * 0.1;
    float shade = gl_FragCoord.y / 640.0;
    vec3 color = tint * (light * 0.6 + ambient);
    color += stripes;
    pixel = vec4(color - shade, 1.0);
}
