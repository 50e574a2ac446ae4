#pragma once

#include <functional>
#include <map>
#include <vector>

#include "glsl/spirv/code.hpp"
#include "glsl/spirv/unit.hpp"
#include "glsl/trace/log_layout.hpp"

// What an instrumenting pass builds on. It gets a program's stages as glslang made them, before any of
// glsl/passes: variables have the user's names (`Spirv::name`), built-ins mean what they do in OpenGL, and
// `Unit::where(instruction)` is the user's file and line. A port's are as its author wrote them.
namespace gsplay::glsl {

/// Loads a built-in input, which is declared if need be. OpenGL and Vulkan may have different names for it.
Id load_built_in(Code& code, spv::BuiltIn which, Id type, spv::BuiltIn or_else = spv::BuiltInMax);
/// The length of the arrays of a stage's inputs, or 0 in a fragment shader.
std::uint32_t input_vertices(const Unit& unit);

/// One stage's way to the log. Places and words are ids of 32-bit unsigned integers, and conditions ids of
/// booleans. Nothing here splits a block, so all of it may be used within `edit_functions`; the functions
/// that it calls join the module only after the pass.
class StageLog {
public:
    StageLog(Unit& stage, LogLayout& layout) : unit(stage), layout_(layout) {}

    Unit& unit;

    Id word_type();
    Id word(std::uint32_t value);
    Id truth(bool value);
    /// The words of a value, column by column and member by member, as `from_words` reads them: a boolean is
    /// 0 or 1, and a double is two.
    std::vector<Id> words_of(Code& code, Id value, Id type);

    Id coordinate(Code& code, Coordinate which);
    /// A corner's `Coordinate::vertex`, in a geometry stage that follows the vertex stage.
    Id vertex_at(Code& code, std::uint32_t corner);

    /// Sets words aside before the records, and returns the place of the first. All stages share the log.
    std::uint32_t reserve(std::uint32_t words);
    Id load(Code& code, Id place);
    /// These three do nothing unless `condition` holds, and nothing in a fragment's helper invocation.
    void store(Code& code, Id condition, Id place, const std::vector<Id>& words);
    /// `op` is such as `OpAtomicIAdd`, `OpAtomicUMax` or `OpAtomicExchange`. Returns what the word held, or
    /// all ones where `condition` does not hold.
    Id atomic(Code& code, Id condition, spv::Op op, Id place, Id value);
    /// Adds one record, whole or not at all. A vertex may be shaded more than once, and so may a geometry
    /// shader's primitive: records can come twice.
    void append(Code& code, Id condition, const std::vector<Id>& words);

    /// Ends the invocation as `discard` does.
    void discard(Code& code, Id condition);

private:
    friend class ProgramLog;

    using Body = std::function<Id(Code&, const std::vector<Id>& parameters)>;
    /// Calls a function whose first argument is a condition, and makes it if need be. `body` runs where that
    /// holds. It returns a word if `gives_word`.
    Id call_if(Code& code, std::pair<spv::Op, std::size_t> kind, const std::vector<Id>& arguments,
               bool gives_word, const Body& body);
    Id buffer();
    Id pointer_to(Code& code, Id place);
    Id private_word(Id& variable);

    LogLayout& layout_;
    Id buffer_ = 0;
    Id first_record_ = 0;
    Id room_ = 0;
    std::map<Coordinate, Id> coordinates_;  ///< The private variables that hold them.
    std::map<std::uint32_t, Id> corners_;
    std::map<std::pair<spv::Op, std::size_t>, Function> functions_;
};

/// The log of all of a program's stages.
class ProgramLog {
public:
    /// The units outlive it.
    explicit ProgramLog(Units& units);
    ProgramLog(const ProgramLog&) = delete;
    ProgramLog& operator=(const ProgramLog&) = delete;

    LogLayout layout;
    std::vector<StageLog> stages;  ///< In pipeline order. A port's mesh and compute shaders have none.

    /// After the instrumenting pass: gives the stages their functions, and the coordinates that they asked
    /// for.
    void finish(std::uint32_t record_words, bool ported);

private:
    static void find_coordinates(StageLog& log, const StageLog* before, Id passed);
    static void pass_coordinates(StageLog& log, Id output);
};

/// After glsl/passes: binds the log beside the program's own resources, and tells a fragment its pixel.
void bind_log(Units& units, LogLayout& layout);

}  // namespace gsplay::glsl
