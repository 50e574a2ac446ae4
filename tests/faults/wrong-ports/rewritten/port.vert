#version 450
layout(location = 0) in vec2 position;
layout(location = 1) in vec3 color;
layout(binding = 0) uniform Sizes { float scale; };
layout(location = 0) out vec3 vPaint;
layout(location = 1) out float vRadius;
void main() {
    vRadius = position.x * 0.1 + 0.3;
    vec2 scaled = scale * position;
    vec2 at = scaled + vec2(0.05, -0.1);
    gl_Position = vec4(at, 0.2, 1.0);
    vPaint = 0.9 * color;
}
