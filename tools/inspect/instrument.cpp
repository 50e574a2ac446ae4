#include "tools/inspect/instrument.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/shader/insertion.hpp"
#include "tools/inspect/emitted.hpp"

namespace gsplay::inspection {
namespace {

/// Ends the program at a stage, renames that stage's `main` to `gsplay_main`, puts `head` at the top of each
/// of its files, and `tail`, which has the new `main`, at the end of one.
ProgramSource with_new_main(const ProgramSource& source, Stage stage, const std::string& head,
                            const std::string& tail) {
    ProgramSource changed = up_to(source, stage);
    ShaderSource* home = nullptr;
    for (ShaderSource& shader : changed.shaders) {
        if (shader.stage != stage || !shader.spirv.empty()) continue;
        if (home == nullptr || has_word(shader.text, "main")) home = &shader;
        shader.text =
            before_first_code(shader.text, "#define main gsplay_main\n" + head, "GSPLAY_INSTRUMENTED");
    }
    // The prototype comes last: on NVIDIA, a function does not see a block that follows its prototype.
    if (home != nullptr) home->text += "\n\n#undef main\nvoid gsplay_main();\n" + tail;
    return changed;
}

constexpr const char* tally_head = R"(void gsplay_emit();
void gsplay_emit(int gsplay_stream);
void gsplay_end();
void gsplay_end(int gsplay_stream);
#define EmitVertex gsplay_emit
#define EmitStreamVertex gsplay_emit
#define EndPrimitive gsplay_end
#define EndStreamPrimitive gsplay_end
)";

constexpr const char* tally_tail = R"(#undef EmitVertex
int gsplay_asked;
int gsplay_strip;
int gsplay_made;
int gsplay_short;
void gsplay_emit() {
    gsplay_asked += 1;
    gsplay_strip += 1;
    if (gsplay_asked <= GSPLAY_MAX_VERTICES && gsplay_strip >= GSPLAY_CORNERS) gsplay_made += 1;
}
void gsplay_end() {
    if (gsplay_strip > 0 && gsplay_strip < GSPLAY_CORNERS) gsplay_short += 1;
    gsplay_strip = 0;
}
void gsplay_emit(int gsplay_stream) { if (gsplay_stream == 0) gsplay_emit(); }
void gsplay_end(int gsplay_stream) { if (gsplay_stream == 0) gsplay_end(); }
void main() {
    gsplay_asked = gsplay_strip = gsplay_made = gsplay_short = 0;
    gsplay_main();
    gsplay_end();
    for (int gsplay_corner = 0; gsplay_corner < GSPLAY_CORNERS; ++gsplay_corner) {
        gl_Position = vec4(gsplay_made, gsplay_short, gsplay_asked, 1);
        EmitVertex();
    }
}
)";

}  // namespace

ProgramSource up_to(const ProgramSource& source, Stage last) {
    ProgramSource shorter = source;
    shorter.captured.clear();
    // A port's mesh and compute shaders come before all others.
    std::erase_if(shorter.shaders, [last](const ShaderSource& shader) {
        return shader.stage > last && shader.stage <= Stage::fragment;
    });
    return shorter;
}

bool has_text(const ProgramSource& source, Stage stage) {
    return std::ranges::any_of(source.shaders, [stage](const ShaderSource& shader) {
        return shader.stage == stage && shader.spirv.empty();
    });
}

bool mentions(const ProgramSource& source, Stage stage, std::string_view name) {
    return std::ranges::any_of(source.shaders, [&](const ShaderSource& shader) {
        return shader.stage == stage && has_word(shader.text, name);
    });
}

ProgramSource counting_emits(const ProgramSource& source, const GeometryLayout& layout) {
    const std::string sizes = fmt::format("#define GSPLAY_MAX_VERTICES {}\n#define GSPLAY_CORNERS {}\n",
                                          layout.max_vertices, corners_of(layout.output));
    return with_new_main(source, Stage::geometry, tally_head, sizes + tally_tail);
}

ProgramSource recordable(const ProgramSource& source, Stage stage,
                         std::optional<std::uint64_t> only_primitive) {
    const bool has_position =
        !mentions(source, stage, "gl_PerVertex") || mentions(source, stage, "gl_Position");
    return with_new_main(
        source, stage, "",
        fmt::format("void main() {{ {} {} gsplay_main(); }}\n",
                    has_position ? "gl_Position = vec4(0.0);" : "",
                    only_primitive ? fmt::format("if (gl_PrimitiveIDIn == {})", *only_primitive) : ""));
}

ProgramSource shading_white(const ProgramSource& source) {
    ProgramSource changed = up_to(source, Stage::geometry);
    changed.shaders.push_back(
        {.stage = Stage::fragment,
         .file = "white.frag",
         .text = fmt::format("#version {}\nlayout(location = 0) out vec4 gsplay_white;\n"
                             "void main() {{ gsplay_white = vec4(1.0); }}\n",
                             source.ported ? "450" : "330 core")});
    return changed;
}

}  // namespace gsplay::inspection
