#include "app/report/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "app/system/process.hpp"
#include "common/base/text.hpp"

namespace gsplay {

ProgressLine::ProgressLine() : columns_(system::error_terminal_columns()) {}

void ProgressLine::show(std::size_t done, std::size_t total, std::string_view current) {
    if (!columns_) return;
    constexpr std::size_t bar_width = 20;
    const std::string line = fmt::format("[{:<{}}] {}/{} {}", std::string(done * bar_width / total, '#'),
                                         bar_width, done, total, one_line(current));
    std::fflush(stdout);
    std::fputs(fmt::format("\r{:.{}}\x1b[K", line, std::max(*columns_ - 1, 0)).c_str(), stderr);
    shown_ = true;
}

void ProgressLine::clear() {
    if (shown_) std::fputs("\r\x1b[K", stderr);
    shown_ = false;
}

}  // namespace gsplay
