#pragma once

#include <map>

#include "common/scene/piglit/script.hpp"

namespace gsplay::piglit {

/// What a program's uniforms, vertex inputs and samplers hold, as the commands so far have left them. Every
/// function throws `Refusal`.
class Inputs {
public:
    /// Uniform values are appended to `words`, so that earlier draws keep theirs.
    Inputs(const Script& script, std::shared_ptr<const Program> program, std::vector<std::uint32_t>& words);

    /// Takes a command that sets a uniform, a vertex attribute or a texture.
    void apply(const Command& command);

    /// With the vertices of `[vertex data]`.
    [[nodiscard]] Bindings for_arrays(const Location& where) const;
    /// With four corners, each x, y, z and w, and their texture coordinates if there are any.
    [[nodiscard]] Bindings for_rectangle(const std::vector<double>& corners,
                                         const std::vector<double>& coordinates, const Location& where) const;

private:
    struct Unit {
        std::shared_ptr<const Texture> texture{};
        Sampling sampling{};
    };

    void set_uniform(const Command& command);
    void set_texture(const Command& command);
    void set_texture_parameter(const Command& command);
    [[nodiscard]] TextureBinding texture_for(const Sampler& sampler, const Location& where) const;
    [[nodiscard]] Bindings with(std::vector<AttributeBinding> attributes, const Location& where) const;

    std::shared_ptr<const Program> program_;
    std::vector<std::uint32_t>& words_;
    std::vector<Varying> vertex_inputs_;
    std::vector<UniformSlot> slots_;
    std::vector<AttributeBinding> arrays_;
    std::map<std::string, AttributeBinding> constants_;
    std::map<std::string, int> unit_of_sampler_;
    std::map<int, Unit> units_;
    int active_unit_ = 0;
    int block_index_ = 0;
};

/// Looks a word up in a table of those that a command takes.
template <typename Value>
Value named(const std::map<std::string, Value>& table, const std::string& word, const Location& where) {
    const auto found = table.find(word);
    if (found == table.end()) refuse("unknown-command", where, "gsplay does not know " + word + " here");
    return found->second;
}

/// "less", or "GL_LESS".
Comparison comparison_named(std::string word, const Location& where);

}  // namespace gsplay::piglit
