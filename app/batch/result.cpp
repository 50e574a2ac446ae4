#include "app/batch/result.hpp"

#include <algorithm>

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

std::optional<std::string> reason_to_skip(const SceneRef& ref, const Diagnostics& diagnostics) {
    if (!ref.shipped && ref.kind != SceneRef::Kind::shader_test) return std::nullopt;
    std::optional<std::string> reason;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
        if (diagnostic.severity != Severity::error) continue;
        if (diagnostic.id != device_lacks) return std::nullopt;
        if (!reason) reason = diagnostic.cause;
    }
    return reason;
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
