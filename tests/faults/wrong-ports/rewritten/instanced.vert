#version 450
layout(location = 0) in vec2 position;
layout(location = 1) in vec3 color;
layout(binding = 0) uniform Sizes { float scale; };
layout(location = 0) out vec3 gPaint;
layout(location = 1) out vec3 gFacing;
layout(location = 2) out vec2 gPlace;
void main() {
    int number = gl_VertexIndex % 4;
    gPlace = vec2(number % 2, number / 2);
    float radius = 0.3 + 0.1 * position.x;
    vec2 away = (gPlace - 0.5) * radius * 2.0;
    vec2 middle = position * scale + vec2(0.05, -0.1);
    vec2 at = middle + away;
    gFacing = vec3(away, 0.4);
    gPaint = color * 0.9;
    gl_Position = vec4(at.x, -at.y, 0.6, 1.0);
}
