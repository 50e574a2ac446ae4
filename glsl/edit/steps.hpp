#pragma once

#include "glsl/edit/stage_files.hpp"
#include "glsl/spirv/slots.hpp"

// The edits, in the order in which `edit.cpp` makes them. Each throws `Unsafe` where it cannot be made.
namespace gsplay::glsl::edit {

/// A stage's text, with what the compiler made of it.
struct Shader {
    StageFiles& text;
    const Spirv& module;
    bool decompiled = false;   ///< Then all but the flip is in it already.
    bool is_included = false;  ///< It becomes a function of a route's shader.
    std::map<std::string, std::string> renamed{};
    std::map<std::string, std::string> renamed_globals{};  ///< Members of those names stay.
    /// By "material.diffuse": its new name, and its type.
    std::map<std::string, std::pair<std::string, std::string>> samplers_taken_out{};

    [[nodiscard]] std::string now(const std::string& name) const {
        return renamed.contains(name) ? renamed.at(name) : name;
    }
    [[nodiscard]] std::string global(const std::string& name) const {
        return renamed_globals.contains(name) ? renamed_globals.at(name) : now(name);
    }
    /// How the edited text refers to an input or output.
    [[nodiscard]] std::string access(const Slot& slot) const;
};

/// The sets and bindings of a program. Blocks go by "block NAME".
class Bindings {
public:
    /// The user's own are kept. OpenGL counts samplers apart from blocks: if two meet, samplers get set 1.
    explicit Bindings(const ProgramInterface& interface);
    /// Keeps a number from being given out.
    void reserve(std::uint32_t binding) { taken_.insert(binding); }
    std::uint32_t binding(const std::string& name);
    [[nodiscard]] std::uint32_t set(const std::string& name) const;
    /// What `layout(...)` must say.
    std::string layout(const std::string& name);

private:
    std::map<std::string, std::uint32_t> given_;
    std::set<std::uint32_t> taken_;
    bool samplers_apart_ = false;
};

/// The locations between two stages, by the name of each variable, or "block NAME".
class Locations {
public:
    void set(const std::string& name, std::uint32_t location, std::uint32_t size);
    /// The first free ones, unless the name has some.
    std::uint32_t place(const std::string& name, std::uint32_t size);
    [[nodiscard]] std::optional<std::uint32_t> find(const std::string& name) const;

private:
    std::map<std::string, std::uint32_t> given_;
    std::multimap<std::uint32_t, std::uint32_t> taken_;
};

/// The version, include guards and extensions.
void edit_directives(StageFiles& text, bool is_included = false);
/// Built-ins that Vulkan has under other names, and the user's names that it reserves.
void rename_words(Shader& shader, int color_count);

/// The name under which `Locations` has it.
std::string key_of(const Slot& slot);
/// Gives the variables of a compiled stage their locations: the user's own, or else in order of declaration.
Locations locations_of(const std::vector<Slot>& slots);
/// Writes locations on the variables of one storage, "in" or "out". With `are_fed`, an input must be among
/// the locations, or else be unused.
void write_locations(Shader& shader, const std::string& storage, Locations& locations, bool are_fed,
                     const std::vector<std::string>& captured = {});
void write_bindings(Shader& shader, Bindings& bindings);
void take_samplers_out_of_structs(Shader& shader, Bindings& bindings);

/// What OpenGL does to the outputs of the last stage before the rasteriser. `flat` are those that the
/// fragment shader reads as flat.
void mend_outputs(Shader& shader, const Wishes& wishes, const std::vector<Slot>& flat);
/// The statements that stand in for OpenGL's state each time that the outputs are taken.
std::string state_lines(const Shader& shader, const Wishes& wishes);
/// For Vulkan's own origin of the domain.
void mend_tessellation(Shader& shader);
/// `gl_FragCoord`, `gl_PointCoord` and `dFdy`. `as_written` is the fragment shader before any pass.
void mend_fragments(Shader& shader, const Spirv& as_written, const Wishes& wishes, Bindings& bindings);
/// Turns over the coordinates with which these variables, or members of structs, are sampled.
void mend_sampling(Shader& shader, const std::set<std::string>& samplers);

/// Comes last, since it moves text that has been edited.
void gather_loose_uniforms(Shader& shader, Bindings& bindings);

}  // namespace gsplay::glsl::edit
