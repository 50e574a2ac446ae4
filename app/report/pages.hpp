#pragma once

#include <string>

#include "tools/compare/result.hpp"

/// Reports of a batch, for other programs to show.
namespace gsplay {

/// One page that needs no network, with the worst scenes first. It stands in the same folder as the pictures.
std::string html_report(const std::vector<SceneResult>& results);

/// JUnit XML. A scene is a `failure` where its exit code is 1, and an `error` where it is 2.
std::string junit_report(const std::vector<SceneResult>& results, const Options& options);

}  // namespace gsplay
