#pragma once

#include <functional>
#include <string>

#include "tools/session.hpp"

namespace gsplay::bench {

/// Where the peers are. A row whose peer is missing says so.
struct Setting {
    std::filesystem::path gsplay;
    std::filesystem::path scratch;
    std::filesystem::path piglit{};
    std::filesystem::path shader_runner{};
    std::filesystem::path odiff{};
};

/// Does a piece of work once, and returns the seconds that count.
using Trial = std::function<double()>;

struct Medians {
    double ours = 0;
    double theirs = 0;
};

/// Takes turns, after one of each to warm up, so that a drift of the machine falls on both alike.
Medians alternate(int rounds, const Trial& ours, const Trial& theirs);

void print_ratio(std::string_view work, std::string_view against, Medians seconds, double most);
void print_row(std::string_view work, std::string_view against, std::string_view ours,
               std::string_view theirs, std::string_view result, std::string_view target, bool holds);
void print_not_measured(std::string_view work, std::string_view why);

/// Loads a plan or throws.
void load_or_throw(Session& session, const std::shared_ptr<const Plan>& plan);

void measure_commands(const Setting& setting);
void measure_checks(const Setting& setting);
void measure_diff(const Setting& setting);
void measure_save(const Setting& setting);
void measure_frames(const Setting& setting);
void measure_growth(const Setting& setting);
void measure_capture(const Setting& setting);

}  // namespace gsplay::bench
