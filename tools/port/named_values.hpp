#pragma once

#include <map>

#include "tools/port/description.hpp"
#include "tools/port/source_text.hpp"

namespace gsplay::port {

/// The entries of pipeline.json as constants of the types in `description.hpp`. Each function defines one,
/// unless an equal one is there already, and returns its name.
class NamedValues {
public:
    /// Images of the picture's size follow the window's if `resizable`.
    NamedValues(const Json& description, bool resizable, Identifiers& names);

    [[nodiscard]] const std::string& image(const Json& name) const { return images_.at(name); }
    [[nodiscard]] const std::string& buffer(const Json& name) const { return buffers_.at(name); }
    /// With its `View`, where it has one.
    std::string sampler(const Json& texture);
    [[nodiscard]] std::string copy_arguments(const Json& step) const;
    std::string pipeline(const Json& draw, std::size_t colors);
    std::string mesh(const Json& draw);
    std::string pass(const Json& pass);

    /// All the definitions so far, by kind.
    [[nodiscard]] std::string text() const;

private:
    /// Equal values that stand for different things need a `key` of their own.
    std::string define(const std::string& type, const std::string& wish,
                       const std::vector<std::string>& members, const std::string& key = {});
    [[nodiscard]] const Json& program_of(const Json& draw) const;
    std::string program(const Json& program);

    const Json& description_;
    Identifiers& names_;
    std::map<std::string, std::string> images_;
    std::map<std::string, std::string> buffers_;
    std::map<std::string, std::string> by_contents_;
    std::map<std::string, std::string> definitions_;  ///< By type.
};

/// The statements that switch on the description's extensions and features in a `Needs` called `needs`.
/// Throws `Refusal` for one that it has no place for.
std::vector<std::string> needs_statements(const Description& description);

}  // namespace gsplay::port
