#include "glsl/text/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "glsl/text/extensions.hpp"

namespace gsplay::glsl {
namespace {

bool is_compatibility_variable(std::string_view name) {
    if (!name.starts_with("gl_")) return false;
    name.remove_prefix(3);
    for (const std::string_view start :
         {"ModelView", "ProjectionMatrix", "TextureMatrix", "MultiTexCoord", "Fog", "Light", "Back",
          "EyePlane", "ObjectPlane", "Normal", "FrontLight"})
        if (name.starts_with(start)) return true;
    return is_among(name,
                    "Vertex Color SecondaryColor FrontColor FrontSecondaryColor FrontMaterial TexCoord "
                    "ClipVertex ClipPlane Point TextureEnvColor");
}

bool is_noise_call(std::string_view name) {
    return name.starts_with("noise") && is_among(name, "noise1 noise2 noise3 noise4");
}

/// Words that later versions or extensions took, where the shader uses them as names. A qualifier or a type
/// has another word after it.
std::set<std::string> keywords_used_as_names(const Preprocessed& shader) {
    const Tokens& tokens = shader.tokens;
    std::set<std::string> names;
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        const std::string& text = tokens[i].text;
        if (!tokens[i].is_name() || tokens[i + 1].is_name()) continue;
        const bool is_declared = tokens[i - 1].is_name() && !tokens[i + 1].is("[");
        if (is_later_keyword(text) || (shader.version < 130 && is_among(text, "flat smooth noperspective")) ||
            (shader.version < 140 && text == "layout" && !tokens[i + 1].is("(")) ||
            (text.find("samplerCubeArray") <= 1 && is_declared))
            names.insert(text);
    }
    return names;
}

/// The `do` and the `;` around each loop body that is one plain statement. glslang lets the condition see
/// what that declares, so it gets braces.
std::set<const Token*> unbraced_loop_bodies(const Tokens& tokens) {
    std::set<const Token*> bounds;
    for (auto at = tokens.begin(); tokens.end() - at > 2; ++at) {
        if (!at->is("do") || !at[1].is_name() || is_among(at[1].text, "if for while do switch struct"))
            continue;
        const auto end = std::find_if(at, tokens.end(), [](const Token& token) { return token.is(";"); });
        if (end == tokens.end()) break;
        bounds.insert({&*std::exchange(at, end), &*end});
    }
    return bounds;
}

/// glslang does not link several files that give `gl_FragCoord` a layout, so it is not shown any.
std::set<const Token*> frag_coord_layouts(const Tokens& tokens) {
    std::set<const Token*> left_out;
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
        if (!tokens[i].is("layout") ||
            !is_among(tokens[i + 2].text, "origin_upper_left pixel_center_integer"))
            continue;
        for (; i < tokens.size() && !tokens[i].is("in") && !tokens[i].is(";"); ++i)
            left_out.insert(&tokens[i]);
    }
    return left_out;
}

class DialectWriter {
public:
    DialectWriter(const Preprocessed& shader, Stage stage, const Outline& outline,
                  std::set<std::string> own_functions)
        : shader_(shader), stage_(stage), outline_(outline), escaped_(std::move(own_functions)) {
        escaped_.merge(keywords_used_as_names(shader));
    }

    /// `declarations` go ahead of the shader's own.
    Tokens write(std::string declarations) {
        const Tokens& tokens = shader_.tokens;
        const std::set<const Token*> left_out = frag_coord_layouts(tokens);
        const std::set<const Token*> loop_bodies = unbraced_loop_bodies(tokens);
        out_.reserve(tokens.size() + 1);
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const Token& token = tokens[i];
            if (left_out.contains(&token)) continue;
            // glslang does not count an empty statement after a switch's last label.
            if (token.is(";") && i > 0 && tokens[i - 1].is(":") && i + 1 < tokens.size() &&
                tokens[i + 1].is("}"))
                add(token, "break");
            if (token.is_name()) {
                word(token, i + 1 < tokens.size() && tokens[i + 1].is("("));
            } else {
                symbol(token);
            }
            if (loop_bodies.contains(&token)) add(token, token.is("do") ? "{" : "}");
        }
        if (uses_color_) declarations += fmt::format("out vec4 {}gl_FragColor;", escape_prefix);
        if (uses_data_)
            declarations += fmt::format("out vec4 {}gl_FragData[gl_MaxDrawBuffers];", escape_prefix);
        out_.insert(
            std::ranges::find_if(out_, [](const Token& t) { return t.kind != Token::Kind::directive; }),
            {Token::Kind::name, std::move(declarations)});
        return std::move(out_);
    }

private:
    struct Call {
        std::string ending = ")";
        bool is_layout = false;
    };

    void add(const Token& token, std::string text) {
        out_.push_back({token.kind, std::move(text), token.line});
    }

    void symbol(const Token& token) {
        if (token.is(")") && !calls_.empty()) {
            add(token, calls_.back().ending);
            return calls_.pop_back();
        }
        if (token.is("(")) calls_.push_back(std::exchange(next_call_, {}));
        if (token.is("{") && braces_++ == 0) in_function_ = !out_.empty() && out_.back().is(")");
        if (token.is("}")) --braces_;
        if (!token.is(";") || !is_between_declarations()) out_.push_back(token);
    }

    /// Drivers allow a `;` there, as after a function's body.
    [[nodiscard]] bool is_between_declarations() const {
        return braces_ == 0 && (out_.empty() || out_.back().is(";") || (out_.back().is("}") && in_function_));
    }

    void word(const Token& token, bool called) {
        const std::string& text = token.text;
        if (!calls_.empty() && calls_.back().is_layout) return add(token, layout_word(text));
        if (text == "layout" && called) next_call_.is_layout = true;
        if (text == "attribute" && stage_ == Stage::vertex) return add(token, "in");
        if (text == "varying") return add(token, stage_ == Stage::fragment ? "in" : "out");
        // Later versions have neither, so they are declared as the shader's own outputs.
        const bool is_color = stage_ == Stage::fragment && (text == "gl_FragColor" || text == "gl_FragData");
        if (is_color) (text == "gl_FragColor" ? uses_color_ : uses_data_) = true;
        if (is_color || needs_escape(text, called)) return add(token, std::string(escape_prefix) + text);
        // Drivers round a half to the even number, which `Round` in SPIR-V need not.
        if (called && text == "round" && !outline_.functions.contains(text)) return add(token, "roundEven");
        if (called && is_noise_call(text)) {
            // GLSL 4.40 defines noise as zero, which is what drivers always returned.
            next_call_.ending = text == "noise1" ? ", 0.0)" : fmt::format(", vec{}(0.0))", text.back());
            return;
        }
        const std::string current = called ? current_texture_call(text) : "";
        if (current.empty()) return out_.push_back(token);
        if (text.starts_with("texture")) return add(token, current);
        next_call_.ending = "), 0.0, 0.0, 1.0)";
        add(token, "vec4(" + current);
    }

    /// The two layouts that leave the choice to the driver become std140.
    static std::string layout_word(const std::string& text) {
        const auto same_letter = [](char a, char lower) { return (a | 0x20) == lower; };
        for (const std::string_view layout : {"shared", "packed"})
            if (std::ranges::equal(text, layout, same_letter)) return "std140";
        return text;
    }

    [[nodiscard]] bool needs_escape(const std::string& text, bool called) const {
        if (text.starts_with(escape_prefix) || escaped_.contains(text)) return true;
        // A variable of this name would hide the function that the old texture calls become.
        if (!called && is_among(text, "texture textureProj textureLod textureGrad")) return true;
        // glslang takes any member of this name for the method of an array.
        if (!called && text == "length") return true;
        if (outline_.functions.contains(text))
            return is_noise_call(text) || !current_texture_call(text).empty();
        return false;
    }

    const Preprocessed& shader_;
    Stage stage_;
    const Outline& outline_;
    std::set<std::string> escaped_;
    int braces_ = 0;
    bool in_function_ = false;
    bool uses_color_ = false;
    bool uses_data_ = false;
    Tokens out_;
    std::vector<Call> calls_;
    Call next_call_;
};

}  // namespace

bool is_vulkan_word(std::string_view name) {
    if (is_among(name, "length sampler samplerShadow nonprivate pervertexEXT pervertexNV") ||
        name.ends_with("coherent"))
        return true;
    if (name.starts_with('i') || name.starts_with('u')) name.remove_prefix(1);
    return is_among(
        name,
        "subpassInput subpassInputMS texture1D texture1DArray texture2D texture2DArray texture2DRect "
        "texture2DMS texture2DMSArray texture3D textureCube textureCubeArray textureBuffer");
}

bool is_later_keyword(std::string_view name) {
    return is_among(
        name, "shared buffer sample patch precise subroutine coherent restrict readonly writeonly resource");
}

std::string current_texture_call(std::string_view name) {
    const auto take = [&](std::string_view start) {
        const bool found = name.starts_with(start);
        if (found) name.remove_prefix(start.size());
        return found;
    };
    if (!take("texture") && !take("shadow")) return {};
    if (!take("1D") && !take("2D") && !take("3D") && !take("Cube")) return {};
    if (!take("Rect")) take("Array");
    if (name.ends_with("ARB")) name.remove_suffix(3);
    if (!name.empty() && !is_among(name, "Proj Lod ProjLod Grad ProjGrad")) return {};
    return "texture" + std::string(name);
}

void refuse_unsupported(const Preprocessed& shader, const Outline& outline) {
    if (shader.profile == "es" || shader.version == 100 || (shader.version >= 300 && shader.version <= 320))
        refuse_at(shader.version_line, "shader-unsupported",
                  "this is GLSL ES, and only desktop GLSL is supported",
                  "Write #version 330 core. Precision qualifiers may stay.");
    for (std::size_t i = 0; i < shader.tokens.size(); ++i) {
        const Token& token = shader.tokens[i];
        if (token.kind == Token::Kind::symbol && static_cast<unsigned char>(token.text[0]) > 126)
            refuse_at(token.line, "shader-syntax", "a character that is not ASCII stands outside a comment",
                      "Look for a no-break space, a long dash or a curly quote, as pasted from a page.");
        if (!token.is_name()) continue;
        if (is_compatibility_variable(token.text) ||
            (token.is("ftransform") && !outline.functions.contains(token.text)))
            refuse_at(
                token.line, "shader-unsupported",
                fmt::format("'{}' belongs to the compatibility profile, and the core profile has none of "
                            "the fixed-function state",
                            token.text),
                "Declare an input, output or uniform of your own in its place.");
        const bool qualifies = i + 1 < shader.tokens.size() && shader.tokens[i + 1].is_name();
        if (token.is("subroutine") && (qualifies || shader.version >= 400))
            refuse_at(token.line, "shader-unsupported", "subroutines are not supported, as Vulkan has none",
                      "Choose the function with a switch on a uniform.");
        if (token.is("atomic_uint") && qualifies)
            refuse_at(token.line, "shader-unsupported",
                      "atomic counters are not supported, as Vulkan has none");
        const bool fetches = token.is("inout") && (i == 0 || is_among(shader.tokens[i - 1].text, "; ) }") ||
                                                   shader.tokens[i - 1].kind == Token::Kind::directive);
        if (fetches || token.is("gl_LastFragData"))
            refuse_at(token.line, "shader-unsupported", "framebuffer fetch is not supported",
                      "Blend, or read the target through a sampler in a later pass.");
        if (token.is("gl_NumSamples"))
            refuse_at(token.line, "shader-unsupported", "gl_NumSamples is not supported, as Vulkan lacks it",
                      "Pass the number of samples in a uniform.");
    }
}

Tokens to_glslang_dialect(const Preprocessed& shader, std::size_t file, Stage stage, const Outline& outline,
                          const std::set<std::string>& own_functions) {
    const std::string layout = outline.files_with_stage_layout.contains(file) ? "" : outline.stage_layout;
    Preprocessed supplied = shader;
    const std::string functions = supply_extensions(supplied, file, stage, outline);
    return DialectWriter(supplied, stage, outline, own_functions).write(layout + functions);
}

}  // namespace gsplay::glsl
