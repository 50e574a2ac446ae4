#include <fmt/core.h>

#include <map>

#include "app/report/results.hpp"
#include "common/base/text.hpp"

namespace gsplay {

std::string junit_report(const std::vector<SceneResult>& results, const Options& options) {
    std::map<std::string_view, std::size_t> counts;
    double seconds = 0;
    std::string cases;
    for (const SceneResult& result : results) {
        const Exit exit = exit_code(result, options);
        const std::string_view outcome = exit == Exit::no_answer              ? "error"
                                         : exit == Exit::no                   ? "failure"
                                         : result.verdict == Verdict::skipped ? "skipped"
                                                                              : "";
        ++counts[outcome];
        seconds += result.seconds;
        const std::string message =
            markup_text(fmt::format("{}: {}", verdict_word(result), result_text(result)));
        const std::string diagnostics = markup_text(to_text(result.diagnostics));
        cases += fmt::format("    <testcase classname=\"gsplay.compare\" name=\"{}\" time=\"{:.3f}\">\n",
                             markup_text(result.name), result.seconds);
        if (outcome == "skipped")
            cases += fmt::format("      <skipped message=\"{}\"/>\n", message);
        else if (!outcome.empty())
            cases += fmt::format("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n", outcome,
                                 name_of(result.verdict), message, diagnostics);
        else
            cases += fmt::format("      <system-out>{}\n{}</system-out>\n", message, diagnostics);
        cases += "    </testcase>\n";
    }
    const std::string totals =
        fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")", results.size(),
                    counts["failure"], counts["error"], counts["skipped"], seconds);
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite name=\"gsplay compare\" "
        "{0}>\n{1}"
        "  </testsuite>\n</testsuites>\n",
        totals, cases);
}

}  // namespace gsplay
