#pragma once

#include "tools/inspect/flow_likeness.hpp"

// Follows a wrong result of a port back through both versions' values, side by side. What is not on the way
// to that result is never looked at, so a value that differs and does not matter is not blamed.
namespace gsplay::inspection {

/// The line at which a port's values part from its original's.
struct Parting {
    Location where{};
    Location original_where{};
    std::string text{};  ///< Says all of the below in a sentence.
    std::string name{};  ///< Of the port's variable. Empty for a condition, or a part of an expression.
    std::vector<double> port{};
    std::vector<double> original{};
    bool at_input = false;  ///< The line is the declaration of this:
    std::string input{};    ///< The input that the wrong value came from, if it did. With no index.
};

/// One component of an output.
struct WrongOutput {
    const Flow::Result* result = nullptr;
    const Flow::Result::Output* output = nullptr;
    std::size_t component = 0;
    CellPair cells{};
    double wanted = 0;  ///< The original's value, or what Vulkan's conventions make of it.
};

std::optional<Parting> find_parting(const Flow& port, const Flow& original, const WrongOutput& wrong);

/// For a port that emits other vertices or strips than the original, or discards where that does not.
std::optional<Parting> find_parting_of_ways(const Flow& port, const Flow& original);

}  // namespace gsplay::inspection
