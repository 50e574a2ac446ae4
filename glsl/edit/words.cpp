#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include "glsl/edit/steps.hpp"
#include "glsl/text/dialect.hpp"
#include "glsl/text/extensions.hpp"

namespace gsplay::glsl::edit {
namespace {

/// `glslc` takes no notice of `#pragma once`.
void write_guard(StageFiles& text, File& file, const Directive& once) {
    std::string guard;
    for (const unsigned char letter : text.path_of(file).filename().string())
        if (letter < 0x80 && std::isalnum(letter) != 0)
            guard += static_cast<char>(std::toupper(letter));
        else if (!guard.empty() && guard.back() != '_')
            guard += '_';
    if (!is_name(guard) || guard.starts_with("GL_")) guard.insert(0, "FILE_");
    // Two files of one name may both be included.
    for (const File& other : text.files) {
        if (&other == &file) break;
        if (text.path_of(other).filename() == text.path_of(file).filename()) guard += "_2";
    }
    guard = text.free_name(guard);
    file.replace(file.lexemes[once.first].begin, file.lexemes[once.end - 1].end,
                 fmt::format("#ifndef {0}\n#define {0}", guard));
    file.insert(file.bytes.size(), "\n#endif\n");
}

bool is_called(const File& file, std::size_t lexeme) {
    return file.at(lexeme + 1) == "(";
}

/// Whether GLSL 4.50 has a function that this version left to the user.
bool is_later_function(std::string_view name, int version) {
    constexpr std::array<std::pair<int, std::string_view>, 6> added{
        {{130, "round roundEven trunc modf isnan isinf sinh cosh tanh asinh acosh atanh"},
         {140, "inverse"},
         {150, "determinant"},
         {330, "floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat"},
         {400,
          "fma frexp ldexp bitfieldExtract bitfieldInsert bitfieldReverse bitCount findLSB findMSB uaddCarry "
          "usubBorrow umulExtended imulExtended packUnorm2x16 packUnorm4x8 packSnorm4x8 unpackUnorm2x16 "
          "unpackUnorm4x8 unpackSnorm4x8"},
         {420, "packSnorm2x16 unpackSnorm2x16 packHalf2x16 unpackHalf2x16"}}};
    return std::ranges::any_of(
        added, [&](const auto& each) { return version < each.first && is_among(name, each.second); });
}

/// The names that the shader declares, and Vulkan GLSL takes for words of its own.
std::set<std::string> reserved_names(const Shader& shader) {
    const File& file = shader.text.main_file();
    const int version = file.at(1) == "version" ? std::atoi(std::string(file.at(2)).c_str()) : 110;
    std::set<std::string> names;
    for (const Spirv::Name& each : shader.module.names()) {
        const std::string name = each.text.substr(0, each.text.find('('));
        if (name != "length" && (is_vulkan_word(name) || is_later_keyword(name))) names.insert(name);
        if (is_later_function(name, version) && shader.text.function(name) != nullptr) names.insert(name);
    }
    return names;
}

void rename_fragment_color(StageFiles& text, int color_count) {
    if (text.mentions("gl_FragColor")) {
        if (color_count > 1) throw Unsafe("gl_FragColor goes to several targets");
        const std::string name = text.free_name("frag_color");
        text.rename_all("gl_FragColor", name);
        if (&text.first_with({"gl_FragColor"}) != &text.first_with({}) ||
            std::ranges::count(text.function("main")->words, "gl_FragColor", &Word::text) > 0)
            text.declare_for({"gl_FragColor"}, fmt::format("layout(location = 0) out vec4 {};\n\n", name));
    }
    if (!text.mentions("gl_FragData")) return;
    const std::string name = text.free_name("frag_data");
    int count = 1;
    for (const auto& [file, at] : text.places_of("gl_FragData")) {
        const std::string index(file->at(at + 2));
        count = std::max(count, is_name(index) ? color_count : std::atoi(index.c_str()) + 1);
        file->rename(at, name);
    }
    text.declare_for({"gl_FragData"}, fmt::format("layout(location = 0) out vec4 {}[{}];\n\n", name, count));
}

}  // namespace

void edit_directives(StageFiles& text, bool is_included) {
    bool has_version = is_included;
    for (File& file : text.files) {
        for (const Directive& directive : file.directives) {
            const std::string_view word = file.at(directive.first + 2);
            if (directive.name == "version" && !is_included && &file == &text.main_file() &&
                directive.first == 0) {
                has_version = true;
                if (word != "450" && word != "460")
                    file.replace(file.lexemes[2].begin, file.lexemes[directive.end - 1].end, "450");
            } else if (directive.name == "version" ||
                       (directive.name == "extension" && word == "GL_ARB_shading_language_include")) {
                file.erase_lines(directive);
            } else if (directive.name == "extension" && glslang_extension(std::string(word)) != word) {
                file.rename(directive.first + 2, glslang_extension(std::string(word)));
            } else if (directive.name == "pragma" && word == "once") {
                write_guard(text, file, directive);
            }
        }
    }
    if (!has_version) text.main_file().insert(0, "#version 450\n");
}

void rename_words(Shader& shader, int color_count) {
    StageFiles& text = shader.text;
    std::set<std::string> reserved = reserved_names(shader);
    std::map<std::string, std::string> calls;
    if (text.function("round") == nullptr)
        calls["round"] = "roundEven";  // Drivers round so, and Vulkan need not.
    for (const File& file : text.files) {
        for (std::size_t i = 0; i < file.lexemes.size(); ++i) {
            const std::string& word = file.lexemes[i].text;
            if (!word.starts_with("texture") || !is_called(file, i) || text.function(word) != nullptr)
                continue;
            if (const std::string current = current_texture_call(word); !current.empty())
                calls[word] = current;
        }
    }
    for (const auto& [old, current] : calls) {
        for (const auto& [file, at] : text.places_of(old))
            if (is_called(*file, at)) file->rename(at, current);
        // A variable of the new name would hide the function.
        for (const auto& [file, at] : text.places_of(current))
            if (text.mentions(old) && !is_called(*file, at) && !file->lexemes[at].in_directive)
                reserved.insert(current);
    }
    for (const std::string& word : reserved) {
        const std::string& name = shader.renamed[word] = text.free_name(word + "_");
        for (const auto& [file, at] : text.places_of(word))
            if (!is_called(*file, at) || text.function(word) != nullptr) file->rename(at, name);
    }

    if (!shader.is_included) {
        text.rename_all("gl_VertexID", "gl_VertexIndex");
        text.rename_all("gl_InstanceID", "gl_InstanceIndex");
        text.rename_all("gl_InstanceIDARB", "gl_InstanceIndex");
    }
    for (const std::string_view old : {"attribute", "varying"})
        for (const auto& [file, at] : text.places_of(old))
            // The user's own macro of that name does the same.
            if (std::ranges::none_of(text.places_of(old), [](const auto& place) {
                    return place.first->at(place.second - 1) == "define";
                }))
                file->rename(at, old == "attribute" || text.stage == Stage::fragment ? "in" : "out");
    if (text.stage == Stage::fragment) rename_fragment_color(text, color_count);
}

std::string Shader::access(const Slot& slot) const {
    if (!slot.blocks.empty()) throw Unsafe(fmt::format("the output {} is an array of blocks", slot.block));
    return slot.instance.empty() ? global(slot.name) : global(slot.instance) + "." + now(slot.name);
}

}  // namespace gsplay::glsl::edit
