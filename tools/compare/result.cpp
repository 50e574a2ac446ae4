#include "tools/compare/result.hpp"

#include <array>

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

std::string_view name_of(Verdict verdict) {
    constexpr std::array<std::string_view, 8> names{"error", "wrong",   "different", "blank",
                                                    "close", "skipped", "identical", "passed"};
    return names.at(static_cast<std::size_t>(verdict));
}

Verdict verdict_of(const Difference& difference, std::size_t max_pixels) {
    if (difference.differing == 0) return Verdict::identical;
    return difference.beyond_tolerance <= max_pixels ? Verdict::close : Verdict::different;
}

}  // namespace gsplay
