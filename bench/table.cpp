#include "bench/table.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "tools/bench/timing.hpp"

namespace gsplay::bench {

Medians alternate(int rounds, const Trial& ours, const Trial& theirs) {
    ours();
    theirs();
    std::vector<double> our_times;
    std::vector<double> their_times;
    for (int round = 0; round < rounds; ++round) {
        our_times.push_back(ours());
        their_times.push_back(theirs());
    }
    return {percentile(our_times, 50), percentile(their_times, 50)};
}

void print_row(std::string_view work, std::string_view against, std::string_view ours,
               std::string_view theirs, std::string_view result, std::string_view target, bool holds) {
    fmt::print("| {} | {} | {} | {} | {} | {}{} |\n", work, ours, against, theirs, result, target,
               holds ? "" : ", missed");
    std::fflush(stdout);
}

void print_ratio(std::string_view work, std::string_view against, Medians seconds, double most) {
    const auto time = [](double value) {
        return value < 1 ? fmt::format("{:.3g} ms", value * 1e3) : fmt::format("{:.3g} s", value);
    };
    const double ratio = seconds.ours / seconds.theirs;
    print_row(work, against, time(seconds.ours), time(seconds.theirs), fmt::format("{:.2f}×", ratio),
              fmt::format("{}×", most), ratio <= most);
}

void print_not_measured(std::string_view work, std::string_view why) {
    print_row(work, "", "", "", fmt::format("not measured: {}", why), "", true);
}

void load_or_throw(Session& session, const std::shared_ptr<const Plan>& plan) {
    Diagnostics diagnostics;
    if (!session.load(plan, {}, diagnostics)) throw std::runtime_error(to_text(diagnostics));
}

}  // namespace gsplay::bench
