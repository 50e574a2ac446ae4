#version 450
layout(location = 0) in vec3 inPaint;
layout(location = 1) in vec3 inFacing;
layout(location = 2) in vec2 inPlace;
layout(binding = 1) uniform Light { vec3 sun; };
layout(location = 0) out vec4 result;
float diffuse(vec3 a, vec3 b) {
    return max(0.0, dot(b, a));
}
void main() {
    float unused = inPlace.x * 7.0;
    float row = 64.0 - gl_FragCoord.y;
    float waves = 0.0;
    for (int j = 1; j <= 3; ++j)
        waves += sin(inPlace.y * float(j) * 2.0) * 0.1;
    float base = 0.15;
    if (inPlace.x > 0.7)
        base = 0.3;
    if (length(inPlace - 0.5) > 0.6) discard;
    vec3 toSun = normalize(sun);
    vec3 unit = normalize(inFacing);
    float amount = diffuse(unit, toSun);
    vec3 sum = (base + 0.6 * amount) * inPaint;
    sum += waves;
    result = vec4(sum - row / 640.0, 1.0);
}
