// Input that starts as SPIR-V does goes to the reader, and if it is valid, through reflection and every pass.
// Other input goes through the preprocessor and the rewording that come before glslang.

#include <cstring>
#include <stdexcept>

#include "glsl/program.hpp"
#include "glsl/reflect/checks.hpp"
#include "glsl/text/dialect.hpp"

namespace {

using namespace gsplay;
using namespace gsplay::glsl;

template <typename Work>
void allowing_refusal(const Work& work) {
    try {
        work();
    } catch (const Refusal&) {
        return;
    } catch (const std::out_of_range&) {
        return;
    }
}

void run_passes(const std::vector<std::uint32_t>& words, Stage stage, bool ported) {
    const auto text = std::make_shared<StageText>(StageText{{{.stage = stage, .spirv = words}}});
    const Unit unit{stage, Spirv(words, model_of(stage)), text};
    if (validation_fault(unit.module.words())) return;
    check_features(unit, true);
    compile_for_draw(link({unit}, ported),
                     {.remap_depth = true,
                      .draws_points = true,
                      .color_count = 2,
                      .arithmetic = Arithmetic::mesa,
                      .workarounds = {true, true, true}},
                     {"gl_Position"});
}

void reword(std::string_view text) {
    const Preprocessed shader = preprocess(text, {{"GL_ARB_gpu_shader5", 1}});
    check_nesting(shader.tokens);
    Outline outline;
    outline.add_file(shader.tokens, 0);
    refuse_unsupported(shader, outline);
    to_glslang_dialect(shader, 0, Stage::fragment, outline, {});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size < 4) return 0;
    std::vector<std::uint32_t> words(size / 4);
    std::memcpy(words.data(), data, words.size() * 4);
    if (words[0] != spv::MagicNumber) {
        allowing_refusal([&] { reword({reinterpret_cast<const char*>(data), size}); });
        return 0;
    }
    for (const Stage stage : {Stage::vertex, Stage::geometry, Stage::fragment})
        for (const bool ported : {true, false}) allowing_refusal([&] { run_passes(words, stage, ported); });
    return 0;
}
