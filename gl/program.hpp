#pragma once

#include <map>
#include <utility>

#include "common/plan/renderer.hpp"
#include "common/plan/uniform_blocks.hpp"
#include "gl/object.hpp"

namespace gsplay::gl {

/// An active uniform, as the driver describes it.
struct ActiveUniform {
    using Send = void (*)(GLint location, GLsizei count, const std::uint32_t* words);

    ValueType type{};  ///< Its array ends at the last element that is used.
    GLint location = -1;
    GLint block = -1;
    BlockMemberLayout layout{};
    Send send = nullptr;                   ///< `glUniform1fv`, or its like for this type.
    std::vector<std::uint32_t> initial{};  ///< What a loose one held once linked,
    std::vector<std::uint32_t> current{};  ///< and what it holds now.

    /// Sets a loose uniform of the program in use, unless it has this value.
    void set(const std::uint32_t* words) {
        std::uint32_t changes = 0;
        const std::uint32_t* next = words;
        for (std::uint32_t& held : current) {
            const std::uint32_t word = *next++;
            changes |= std::exchange(held, word) ^ word;
        }
        if (changes != 0) send(location, type.elements(), words);
    }
};

/// Hands a text to the driver's compiler, and says whether that took it.
bool compile(const ShaderObject& shader, std::string_view text);

/// Before linking. Throws `Refusal`.
void bind_locations(GLuint program, const BoundLocations& locations);

/// Links the attached shaders, with these outputs captured, and says whether the driver could.
bool link(const ProgramObject& program, const std::vector<std::string>& captured);

/// The user's text, compiled and linked by the driver.
class LinkedProgram {
public:
    /// Throws `Refusal`.
    explicit LinkedProgram(const ProgramSource& source);

    GLuint operator*() const { return *program_; }

    /// Null where it is not active.
    ActiveUniform* find(const Uniform& uniform);

    /// By name, with no "[0]" at the end.
    std::map<std::string, ActiveUniform> uniforms;
    /// The active samplers. Each reads the texture unit of its place in the list.
    std::vector<Sampler> samplers;
    /// The active outputs of the fragment shader, built-in ones too, at the driver's locations.
    std::vector<Varying> outputs;
    /// The bytes of each active block. Each reads the binding point of its place in the list.
    std::vector<GLint> block_sizes;

private:
    void list_uniforms();
    ProgramObject program_{glCreateProgram()};
};

/// For `ShaderSource::driver_macros`. `extensions` are the device's. Throws `Refusal`.
std::map<std::string, bool> ask_for_macros(const ShaderSource& shader,
                                           const std::vector<std::string>& extensions);

/// The driver's own reading of a program. It knows only what is active, and not where it is declared. An
/// initialiser of zeros is none to it.
ProgramInterface reflect(const LinkedProgram& program, const ProgramSource& source);

}  // namespace gsplay::gl
