#include "app/batch/result.hpp"

#include <algorithm>
#include <array>

namespace gsplay {

std::string_view name_of(Verdict verdict) {
    constexpr std::array<std::string_view, 8> names{"error", "wrong",   "different", "blank",
                                                    "close", "skipped", "identical", "passed"};
    return names.at(static_cast<std::size_t>(verdict));
}

Verdict verdict_of(const Difference& difference, const Tolerance& tolerance) {
    if (difference.differing == 0) return Verdict::identical;
    return difference.within(tolerance) ? Verdict::close : Verdict::different;
}

std::optional<Difference> SceneResult::total() const {
    if (targets.empty()) return std::nullopt;
    Difference sum;
    for (const TargetResult& target : targets) {
        sum.differing += target.difference.differing;
        sum.beyond_tolerance += target.difference.beyond_tolerance;
        sum.max_delta = std::max(sum.max_delta, target.difference.max_delta);
    }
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

Exit exit_code(const SceneResult& result, const Options& options) {
    if (result.verdict == Verdict::error) return Exit::no_answer;
    if (result.verdict <= Verdict::blank) return Exit::no;
    if (result.verdict == Verdict::skipped) return options.no_skips ? Exit::no : Exit::yes;
    return options.strict && result.diagnostics.has(Severity::warning) ? Exit::no : Exit::yes;
}

Exit exit_code(const std::vector<SceneResult>& results, const Options& options) {
    const auto skipped = [](const SceneResult& result) { return result.verdict == Verdict::skipped; };
    if (std::ranges::all_of(results, skipped)) return Exit::no_answer;
    Exit highest = Exit::yes;
    for (const SceneResult& result : results) highest = std::max(highest, exit_code(result, options));
    return highest;
}

}  // namespace gsplay
