#pragma once

#include "glsl/trace/fault_log.hpp"
#include "glsl/trace/shadow_rules.hpp"

namespace gsplay::glsl::checks {

/// Gives a stage's values and variables their shadows, makes a site of each place where one can go wrong, and
/// reports an undefined value that decides a branch or where a write goes.
class ValueChecks {
public:
    ValueChecks(Unit& unit, const StageFacts& facts, const Taint& taint, FaultLog& log);

    void add();
    /// What is stored for a part of a variable, or 0.
    Id load_shadow(ShadowCode& code, const Path& path);

private:
    void edit(Function& function);
    void enter(ShadowCode& code, const std::vector<Instruction>& body);
    void before(ShadowCode& code, const Function& function, Instruction& each, const Instruction* next);
    Instruction never_folded(ShadowCode& code, Instruction each);
    void after(ShadowCode& code, const Instruction& each);

    /// The private variable with the shadow of a variable, a parameter or a function's result. 0 if it needs
    /// none. GLSL has no recursion, so one serves every call.
    Id holder(ShadowCode& code, Id of, Id type);
    /// With indices that are in range.
    [[nodiscard]] Path path_of(Id pointer) const;
    void store_shadow(ShadowCode& code, Id pointer, Id shadow);
    void name_path(ShadowCode& code, const Path& path, FaultSite& site, std::vector<Id>& evidence);

    Id check_index(ShadowCode& code, const Instruction& at, const Path& whole, Id& index,
                   std::uint32_t length);
    void check_chain(ShadowCode& code, const Instruction& chain);
    void check_load(ShadowCode& code, const Instruction& load);
    Id check_input(ShadowCode& code, const Instruction& load, const Feed& feed);
    void check_store(ShadowCode& code, Instruction& store);
    void pass_arguments(ShadowCode& code, const Instruction& call);
    void take_results(ShadowCode& code, const Instruction& call);
    void check_result(ShadowCode& code, const Instruction& each);
    Id check_lost_nan(ShadowCode& code, const Instruction& each, Id operand);
    Id check_division(ShadowCode& code, const Instruction& division);
    Id name_unwritten(ShadowCode& code, const Instruction& read, Id shadow, FaultSite site,
                      std::vector<Id> evidence);
    Id settled(ShadowCode& code, Id value, Id shadow, std::uint32_t place, std::vector<Id> evidence);
    Id settled_as_stored(ShadowCode& code, const Instruction& at, Id value, std::optional<Path> path);

    Spirv& module_;
    const StageFacts& facts_;
    const Taint& taint_;
    FaultLog& log_;
    ValueShadows shadows_;
    std::map<Id, Id> holders_;
    std::map<Id, std::vector<Id>> parameters_;  ///< Of each function.
    std::unordered_map<Id, Path> safe_paths_;
    std::unordered_map<Id, std::string> names_;  ///< Of the aggregates whose parts may be unwritten.
    std::set<Id> settled_;                       ///< Values that have a site wherever they are not finite.
    std::set<Id> varying_;
    std::multimap<Id, Id> of_laps_;
};

}  // namespace gsplay::glsl::checks
