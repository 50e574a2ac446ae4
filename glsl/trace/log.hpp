#pragma once

#include <map>
#include <vector>

#include "glsl/spirv/code.hpp"
#include "glsl/spirv/unit.hpp"
#include "glsl/trace/log_layout.hpp"

// What an instrumenting pass builds on. It gets a program's stages as glslang made them, before any of
// glsl/passes: variables have the user's names (`Spirv::name`), built-ins mean what they do in OpenGL, and
// `Unit::where(instruction)` is the user's file and line. A port's are as its author wrote them.
namespace gsplay::glsl {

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

private:
    friend class ProgramLog;

    LogLayout& layout_;
};

}  // namespace gsplay::glsl
