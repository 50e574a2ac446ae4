#pragma once

#include "glsl/trace/fault_sites.hpp"
#include "glsl/trace/log.hpp"
#include "glsl/trace/shadow_code.hpp"

namespace gsplay::glsl::checks {

/// How the checks of the last stage in `FaultSites::stages` report. Unless they locate, all that they do is
/// set one flag, which each invocation stores as it ends.
class FaultLog {
public:
    FaultLog(StageLog& log, FaultSites& sites, bool locate);

    /// Returns the site's place.
    std::uint32_t add_site(FaultSite site, const Instruction& at);
    std::uint32_t add_site(FaultSite site);
    /// Adds a value to what a site shows, if there is room.
    void add_evidence(ShadowCode& code, Id value, Id type, FaultSite& site, std::vector<Id>& evidence);

    /// Keeps the evidence, if this is the first time that the watched site goes wrong.
    void note(ShadowCode& code, Id place, Id condition, const std::vector<Id>& evidence);
    /// A shadow's word reaches a sink. With `passed`, that is an output which only the next stage takes.
    void reach(ShadowCode& code, Id word, std::uint32_t sink, bool passed = false);
    /// For what is a fault as it happens.
    void raise(ShadowCode& code, Id place, Id condition, const std::vector<Id>& evidence);
    /// Only while they do not locate: asks for a run that does.
    void suspect(ShadowCode& code, Id condition);
    /// The same for some components of a piece of floats, which it only adds to a sum that is tested once.
    void suspect_unless_finite(ShadowCode& code, Id floats, const Piece& piece, std::uint32_t components);
    /// Keeps the lowest and highest index that invocations start with at a site of `varying_index`.
    void watch_index(ShadowCode& code, std::uint32_t place, Id index);
    Id unknown_zero(ShadowCode& code);
    /// A private word that starts as 0.
    Id add_counter(const char* name);

    /// Adds what each invocation does as it starts and ends. No check may be added afterwards.
    void finish();

private:
    Id header_word(ShadowCode& code, HeaderWord which);
    Id key(ShadowCode& code);
    void store_findings(ShadowCode& code);

    StageLog& log_;
    Spirv& module_;
    FaultSites& sites_;
    bool locate_;
    bool used_ = false;
    Id flag_;  ///< Not 0 once there is a suspicion, or evidence.
    Id sum_ = 0;
    Id zero_ = 0;
    Id inverted_key_ = 0;
    Id watched_ = 0;
    std::vector<Id> evidence_;  ///< Four words in each.
};

/// Whether an invocation ends here.
bool ends_invocation(const Spirv& module, const Function& function, const Instruction& instruction);

}  // namespace gsplay::glsl::checks
