#include "vk/glsl/text/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace gsplay::vulkan::glsl {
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

/// Today's name for a texture function of GLSL 1.20, such as `texture2DProjLod`, or nothing.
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

bool is_noise_call(std::string_view name) {
    return name.starts_with("noise") && is_among(name, "noise1 noise2 noise3 noise4");
}

class DialectWriter {
public:
    DialectWriter(const Preprocessed& shader, Stage stage, const Outline& outline)
        : shader_(shader), stage_(stage), outline_(outline) {}

    Tokens write() {
        const Tokens& tokens = shader_.tokens;
        out_.reserve(tokens.size());
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const Token& token = tokens[i];
            if (token.is_name()) {
                word(token, i + 1 < tokens.size() && tokens[i + 1].is("("));
            } else if (token.is("(")) {
                open(token);
            } else if (token.is(")") && !calls_.empty()) {
                add(token, calls_.back().ending);
                calls_.pop_back();
            } else {
                out_.push_back(token);
            }
        }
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

    void open(const Token& token) {
        out_.push_back(token);
        calls_.push_back(std::exchange(next_call_, {}));
    }

    void word(const Token& token, bool called) {
        const std::string& text = token.text;
        if (!calls_.empty() && calls_.back().is_layout) return add(token, layout_word(text));
        if (text == "layout" && called) next_call_.is_layout = true;
        if (text == "attribute" && stage_ == Stage::vertex) return add(token, "in");
        if (text == "varying") return add(token, stage_ == Stage::fragment ? "in" : "out");
        if (needs_escape(text, called)) return add(token, std::string(escape_prefix) + text);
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
        return text == "shared" || text == "packed" ? "std140" : text;
    }

    [[nodiscard]] bool needs_escape(const std::string& text, bool called) const {
        if (text.starts_with(escape_prefix)) return true;
        // A variable of this name would hide the function that the old texture calls become.
        if (!called && is_among(text, "texture textureProj textureLod textureGrad")) return true;
        if (outline_.functions.contains(text))
            return is_noise_call(text) || !current_texture_call(text).empty();
        return false;
    }

    const Preprocessed& shader_;
    Stage stage_;
    const Outline& outline_;
    Tokens out_;
    std::vector<Call> calls_;
    Call next_call_;
};

}  // namespace

void refuse_unsupported(const Preprocessed& shader, const Outline& outline) {
    if (shader.profile == "es" || shader.version == 100)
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
        if (token.is("gl_NumSamples"))
            refuse_at(token.line, "shader-unsupported", "gl_NumSamples is not supported, as Vulkan lacks it",
                      "Pass the number of samples in a uniform.");
    }
}

Tokens to_glslang_dialect(const Preprocessed& shader, Stage stage, const Outline& outline) {
    return DialectWriter(shader, stage, outline).write();
}

}  // namespace gsplay::vulkan::glsl
