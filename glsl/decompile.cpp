#include "glsl/decompile.hpp"

#include <fmt/core.h>
#include <spirv_cross_c.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <set>

#include "glsl/arguments.hpp"
#include "glsl/spirv/types.hpp"
#include "glsl/spirv/unit.hpp"
#include "glsl/text/dialect.hpp"

namespace gsplay::glsl {
namespace {

/// SPIRV-Cross gives every block an instance name. This one marks those that had none, and is cut out of its
/// text.
constexpr std::string_view nameless_mark = "gsplayNameless";

/// One run of SPIRV-Cross.
class CrossCompiler {
public:
    explicit CrossCompiler(const Spirv& module) {
        spvc_context made = nullptr;
        if (spvc_context_create(&made) != SPVC_SUCCESS) throw std::bad_alloc();
        context_.reset(made);
        const std::vector<std::uint32_t> words = module.words();
        spvc_parsed_ir parsed = nullptr;
        spvc_compiler_options options = nullptr;
        const char* source = nullptr;
        check(spvc_context_parse_spirv(made, words.data(), words.size(), &parsed));
        check(spvc_context_create_compiler(made, SPVC_BACKEND_GLSL, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP,
                                           &compiler_));
        check(spvc_compiler_create_compiler_options(compiler_, &options));
        check(spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, 450));
        check(spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS, SPVC_TRUE));
        // This has it declare gl_PerVertex, whose unused members would count against the device's limits.
        check(spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_SEPARATE_SHADER_OBJECTS,
                                             SPVC_TRUE));
        check(spvc_compiler_install_compiler_options(compiler_, options));
        check(spvc_compiler_compile(compiler_, &source));
        text = source;
    }

    /// Whether it took a name for a word of GLSL's, which it marks with an underscore.
    [[nodiscard]] bool has_renamed(const Spirv::Name& name) const {
        const std::string_view now = name.member == no_member
                                         ? spvc_compiler_get_name(compiler_, name.id)
                                         : spvc_compiler_get_member_name(compiler_, name.id, name.member);
        return !name.text.empty() && now.starts_with("_" + name.text);
    }

    std::string text;

private:
    void check(spvc_result result) const {
        if (result != SPVC_SUCCESS)
            refuse("shader-unsupported", {},
                   std::string("SPIRV-Cross cannot write this shader as GLSL: ") +
                       spvc_context_get_last_error_string(context_.get()));
    }

    std::unique_ptr<spvc_context_s, decltype(&spvc_context_destroy)> context_{nullptr, spvc_context_destroy};
    spvc_compiler compiler_ = nullptr;
};

void escape(Spirv& module, const Spirv::Name& name) {
    module.set_name(name.id, std::string(escape_prefix) + name.text, name.member);
}

/// The members of a block with no instance name are global names, which nothing else may have or hide.
void mark_nameless_blocks(Spirv& module) {
    std::set<std::string> members;
    for (const auto& variable : module.variables) {
        const Id type = module.type_in(variable.first);
        if (!module.name(variable.first).empty() || !module.decoration(type, spv::DecorationBlock) ||
            module.decoration(type, spv::DecorationBuiltIn, 0))
            continue;
        module.set_name(variable.first, std::string(nameless_mark) + std::to_string(variable.first));
        for (int i = 0; i < static_cast<int>(module.length_of(type)); ++i)
            members.insert(module.name(type, i));
        members.erase("");
    }
    for (const Spirv::Name& name : module.names())
        if (name.member == no_member && members.contains(name.text))
            module.set_name(name.id, name.text + "_local");
}

std::string without_nameless_marks(std::string text) {
    for (std::size_t at = 0; (at = text.find(nameless_mark, at)) != std::string::npos;) {
        std::size_t end = text.find_first_not_of("0123456789", at + nameless_mark.size());
        if (text.at(end) == '.') {
            ++end;
        } else {
            --at;
        }
        text.erase(at, end - at);
    }
    return text;
}

/// SPIRV-Cross has no name for it.
std::string with_patch_vertices_named(std::string text) {
    const std::string unnamed = fmt::format("gl_BuiltIn_{}", static_cast<int>(spv::BuiltInPatchVertices));
    for (std::size_t at = 0; (at = text.find(unnamed, at)) != std::string::npos;)
        text.replace(at, unnamed.size(), "gl_PatchVerticesIn");
    return text;
}

/// Writes 0.4 for 0.4000000059604644775390625: the shortest text that is read as the same float.
std::string with_short_floats(std::string text) {
    constexpr const char* digits = "0123456789";
    for (std::size_t point = 0; (point = text.find('.', point + 1)) != std::string::npos;) {
        const std::size_t start = text.find_last_not_of(digits, point - 1) + 1;
        float value = 0;
        const char* end = std::from_chars(&text[start], text.data() + text.size(), value).ptr;
        if (end < &text[point] + 8 || *end == 'l') continue;
        std::string shortest = fmt::format("{}", value);
        if (shortest.find_first_of(".e") == std::string::npos) shortest += ".0";
        text.replace(start, end - &text[start], shortest);
    }
    return text;
}

}  // namespace

std::string to_vulkan_glsl(const Module& compiled) {
    Spirv module(compiled.spirv, model_of(compiled.stage));
    // SPIRV-Cross may not know these words. A function's name has its signature after it.
    for (const Spirv::Name& name : module.names())
        if (is_vulkan_word(name.text.substr(0, name.text.find('('))) || name.text.starts_with(escape_prefix))
            escape(module, name);
    mark_nameless_blocks(module);

    const CrossCompiler trial(module);
    bool escaped = false;
    for (const Spirv::Name& name : module.names()) {
        if (name.text.starts_with("gl_") || !trial.has_renamed(name)) continue;
        escape(module, name);
        escaped = true;
    }
    std::string text = without_nameless_marks(escaped ? CrossCompiler(module).text : trial.text);
    // SPIRV-Cross asks for it only in some of the shaders that need it.
    const std::string layers = "#extension GL_ARB_shader_viewport_layer_array : require\n";
    if (compiled.stage < Stage::geometry && text.find(layers) == std::string::npos &&
        (text.find("gl_Layer") != std::string::npos || text.find("gl_ViewportIndex") != std::string::npos))
        text.insert(text.find('\n') + 1, layers);
    return with_arguments_in_place(with_short_floats(with_patch_vertices_named(text)));
}

}  // namespace gsplay::glsl
