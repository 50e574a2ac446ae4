#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string_view>

#include "common/base/files.hpp"
#include "common/shader/lines.hpp"
#include "common/shader/program.hpp"

namespace gsplay {

/// The names of all that `text` may include, found with no regard for comments or conditions. They point into
/// `text`.
std::vector<std::string_view> possible_includes(std::string_view text);

/// The places where an `#include` in the file `within` is looked for, in order.
std::vector<std::filesystem::path> include_places(std::string_view name, const std::filesystem::path& within,
                                                  const std::vector<std::filesystem::path>& folders);

/// A line of an assembled shader, and the file that it came from.
struct PlacedLine {
    LogicalLine line;
    std::shared_ptr<const std::filesystem::path> file;
};

/// Puts included files in place for one shader. No `#if` is evaluated, since only the driver knows its own
/// macros: a file that cannot be included under a condition becomes an `#error`, which fails where it counts.
class Includer {
public:
    /// `check` is asked before a file is read, and may throw `Refusal`.
    using Check = std::function<void(const std::filesystem::path&, const Location& named_at)>;
    Includer(std::vector<std::filesystem::path> folders, Check check, FileSet& files);

    /// Appends `lines`, which come from `file`, with all that they include. Throws `Refusal`.
    void append(const std::vector<LogicalLine>& lines, const std::filesystem::path& file);
    [[nodiscard]] std::size_t size() const { return placed_.size(); }
    [[nodiscard]] std::vector<PlacedLine> take() { return std::move(placed_); }

    std::vector<ShaderSource::Inclusion> inclusions;

private:
    struct Header {
        std::vector<LogicalLine> lines{};
        std::string guard{};  ///< The macro of an `#ifndef` around the whole file.
        bool once = false;    ///< It has `#pragma once`.
        std::string once_macro{};
        bool surely_included = false;
        std::filesystem::path file{};  ///< As it was first found.
    };
    struct OpenFile {
        std::shared_ptr<const std::filesystem::path> path;
        std::filesystem::path identity;
        int conditions = 0;  ///< How many were open at its first line.
    };

    static Header header_of(std::vector<LogicalLine> lines);
    void expand(Header& header, const std::filesystem::path& file, const std::filesystem::path& identity);
    void follow(const LogicalLine& line);
    void include(const LogicalLine& line);
    std::filesystem::path find(const LogicalLine& line);
    void refuse_cycle(const std::filesystem::path& identity, const Location& where) const;
    void place(LogicalLine line);

    std::vector<std::filesystem::path> folders_;
    Check check_;
    FileSet& files_;
    std::map<std::filesystem::path, Header> headers_;
    /// A file's path and identity, by the file that names it and the name. Windows is slow to look.
    std::map<std::pair<std::filesystem::path, std::string>,
             std::pair<std::filesystem::path, std::filesystem::path>>
        found_;
    std::vector<OpenFile> open_;
    std::set<std::string, std::less<>> defined_;
    std::set<std::string, std::less<>> undefined_;
    int conditions_ = 0;  ///< Open `#if`s that may be false.
    bool has_version_ = false;
    std::size_t bytes_ = 0;
    std::size_t includes_ = 0;
    std::vector<PlacedLine> placed_;
};

}  // namespace gsplay
