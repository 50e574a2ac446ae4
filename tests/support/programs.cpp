#include "tests/support/programs.hpp"

#include <stdexcept>

namespace gsplay::test {
namespace {

ProgramSource program_of_version(const std::string& version, const std::string& vertex,
                                 const std::string& geometry, const std::string& fragment) {
    ProgramSource source;
    const auto add = [&](Stage stage, const char* file, const std::string& text) {
        if (!text.empty())
            source.shaders.push_back({stage, file, text.starts_with("#version") ? text : version + text});
    };
    add(Stage::vertex, "a.vert", vertex);
    add(Stage::geometry, "a.geom", geometry);
    add(Stage::fragment, "a.frag", fragment);
    return source;
}

}  // namespace

ProgramSource program(const std::string& vertex, const std::string& geometry, const std::string& fragment) {
    return program_of_version("#version 330 core\n", vertex, geometry, fragment);
}

ProgramSource port(const std::string& vertex, const std::string& geometry, const std::string& fragment) {
    ProgramSource source = program_of_version("#version 450\n", vertex, geometry, fragment);
    source.ported = true;
    return source;
}

ProgramInterface inspected(const ProgramSource& source) {
    Diagnostics diagnostics;
    const auto interface = glsl::Compiler().inspect(source, diagnostics);
    if (!interface) throw std::runtime_error(to_text(diagnostics));
    return *interface;
}

glsl::Compiled compiled(const ProgramSource& source, const glsl::Options& options) {
    Diagnostics diagnostics;
    const auto result = glsl::Compiler().compile(source, options, diagnostics);
    if (!result) throw std::runtime_error(to_text(diagnostics));
    return *result;
}

Diagnostic first_error(const ProgramSource& source) {
    Diagnostics diagnostics;
    if (glsl::Compiler().compile(source, {}, diagnostics)) return {"accepted"};
    return diagnostics.all().at(0);
}

}  // namespace gsplay::test
