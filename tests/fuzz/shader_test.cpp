#include "common/scene/scene.hpp"

#include <cstdint>

namespace {

using namespace gsplay;

/// Stands for the compiler, so that every command finds something to set.
std::optional<ProgramInterface> varied_interface(const ProgramSource& /*source*/, Diagnostics& /*unused*/) {
    ProgramInterface interface;
    interface.uniforms = {{"color", {Scalar::real, 4}},
                          {"index", {Scalar::integer}},
                          {"on", {Scalar::boolean, 2}},
                          {"f", {Scalar::real64, 1, 1, 4}},
                          {"Block[1].m", {Scalar::real, 3, 2}, "Block[1]", "block"}};
    interface.samplers = {{"tex"}, {"depths", TextureKind::rectangle, Scalar::real, true}};
    interface.stages = {{Stage::vertex,
                         {{"piglit_vertex", {Scalar::real, 4}},
                          {"vertex", {Scalar::real, 2, 2, 2}},
                          {"value", {Scalar::integer}}}}};
    return interface;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static Assets assets;
    Diagnostics diagnostics;
    FileSet files;
    try {
        const std::string_view text(reinterpret_cast<const char*>(bytes), size);
        static_cast<void>(parse_shader_test(text, "fuzzed.shader_test", {}, diagnostics)
                              ->plan(varied_interface, assets, files, diagnostics));
    } catch (const Refusal&) {
        return 0;
    }
    return 0;
}
