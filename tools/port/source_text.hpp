#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

/// The pieces of the C++ and JSON that `export` writes. Users' names go through here, and stay text.
namespace gsplay::port {

/// Items between two brackets: on one line where they fit in `width`, and otherwise one to a line.
std::string bracketed(const std::vector<std::string>& items, std::string_view brackets = "{}",
                      std::size_t width = 100);

std::string string_literal(std::string_view text);
/// A whole line, without its newline.
std::string comment(std::string_view text);

/// The shortest number that gives the same float.
std::string float_text(double value);
/// The same as a literal of type `float`.
std::string float_literal(double value);
/// A number that gives the same double, though its own type may be another.
std::string double_text(double value);

/// Gives out identifiers that are like the names asked for, and differ from each other in any letter case.
/// None is a keyword, a macro or a name that the program's shared sources use.
class Identifiers {
public:
    std::string take(std::string_view wish);

private:
    std::set<std::string> taken_;
};

}  // namespace gsplay::port
