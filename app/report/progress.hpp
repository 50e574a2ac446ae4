#pragma once

#include <optional>
#include <string_view>

namespace gsplay {

/// One line on standard error that is drawn over itself. It shows only on a terminal.
class ProgressLine {
public:
    ProgressLine();
    ~ProgressLine() { clear(); }
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void show(std::size_t done, std::size_t total, std::string_view current);
    /// Call it before printing anything else.
    void clear();

private:
    std::optional<int> columns_;
    bool shown_ = false;
};

}  // namespace gsplay
