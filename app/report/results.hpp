#pragma once

#include <set>
#include <string>

#include "app/options/options.hpp"
#include "tools/compare/result.hpp"

/// Results as text for a person, and as JSON.
namespace gsplay {

/// "12 differing pixels, 3 beyond tolerance, max delta 40 at (7, 9)".
std::string difference_text(const Difference& difference);
/// The verdict's name, or for an exercise "solved" or "not yet".
std::string_view verdict_word(const SceneResult& result);
/// All that follows the verdict on a scene's line.
std::string result_text(const SceneResult& result);
/// "9 scenes: 1 different, 8 identical; 12 differing pixels".
std::string summary_text(const std::vector<SceneResult>& results);
/// Those of the first scene that got as far as the devices.
Devices devices_of(const std::vector<SceneResult>& results);

/// Prints the scenes of a batch as they come: diagnostics to standard error and, but for `--json`, a line
/// each to standard output.
class ResultPrinter {
public:
    ResultPrinter(const std::vector<SceneRef>& scenes, const Options& options);
    void print_diagnostics(const SceneResult& result);
    void print_line(const SceneResult& result, std::string_view verdict, std::string_view detail) const;
    /// After the last: the totals, or for `--json` everything.
    void print_summary(const std::vector<SceneResult>& results) const;

private:
    bool quiet_;
    std::size_t name_width_ = 0;
    bool devices_told_ = false;
    std::set<std::string> told_;  ///< A missing driver is every scene's error, and is told once.
};

std::string result_json(const SceneResult& result);

Exit exit_code(const SceneResult& result, const Options& options);
/// The highest of the scenes' codes, or 2 where all were skipped.
Exit exit_code(const std::vector<SceneResult>& results, const Options& options);

/// One page that needs no network, with the worst scenes first. It stands in the same folder as the pictures.
std::string html_report(const std::vector<SceneResult>& results);

/// JUnit XML. A scene is a `failure` where its exit code is 1, and an `error` where it is 2.
std::string junit_report(const std::vector<SceneResult>& results, const Options& options);

}  // namespace gsplay
