#include "gl/log.hpp"

/// The input serves as the log and as the shader that the log is about.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text(reinterpret_cast<const char*>(data), size);
    const gsplay::ShaderSource shader{
        gsplay::Stage::vertex, "a.vert", text, {}, {{1, "a.vert", 1}, {2, "b.glsl", 9}}};
    gsplay::to_text(gsplay::gl::read_compile_log(text, shader));
    gsplay::to_text(gsplay::gl::read_link_log(text, {{shader}}));
    return 0;
}
