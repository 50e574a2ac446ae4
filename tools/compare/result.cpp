#include "tools/compare/result.hpp"

namespace gsplay {

std::optional<Difference> SceneResult::total() const {
    if (targets.empty()) return std::nullopt;
    Difference sum;
    for (const TargetResult& target : targets) sum.add(target.difference);
    if (targets.size() > 1) sum.worst.reset();
    return sum;
}

void SceneResult::worsen(Verdict worse, std::string why) {
    if (worse >= verdict) return;
    verdict = worse;
    reason = std::move(why);
}

void SceneResult::fail(const Diagnostic& error) {
    if (verdict != Verdict::error || reason.empty()) reason = error.cause;
    verdict = Verdict::error;
    diagnostics.add(error);
}

void SceneResult::add(const Diagnostics& found) {
    diagnostics.add(found);
    for (const Diagnostic& diagnostic : found.all())
        if (diagnostic.severity == Severity::error) fail(diagnostic);
}

}  // namespace gsplay
