#include "app/report/manual.hpp"

#include <fmt/core.h>

#include "app/commands/commands.hpp"

namespace gsplay::commands {

Exit manual(const Options& /*options*/) {
    fmt::print("{}", man_page());
    return Exit::yes;
}

}  // namespace gsplay::commands
