#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <string_view>

#include "common/base/diagnostic.hpp"

namespace gsplay {

/// Also with a leading plus, or a decimal comma. None where the word is more or less than a number.
std::optional<double> number_in(std::string_view word);

/// The lines and words of an OBJ, MTL, PLY or STL text, with any system's line ends. Its refusals have the id
/// "bad-model" and name the line.
class ModelText {
public:
    ModelText(std::string_view bytes, std::filesystem::path file);

    /// Goes to the next line that is not blank. False at the end.
    bool next_line();
    /// Takes the line's next word. Empty at its end.
    std::string_view word();
    /// The same, in lower case.
    std::string keyword();
    /// Takes what is left of the line, without the blanks around it.
    std::string_view rest_of_line();

    [[nodiscard]] std::string_view line() const { return line_; }
    /// All that follows the line, starting with the line's end.
    [[nodiscard]] std::string_view unread() const { return unread_; }
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

    [[nodiscard]] double number(std::string_view word) const;
    [[noreturn]] void refuse_line(std::string cause) const { refuse_at(line_, std::move(cause)); }
    /// For what `line` gave earlier.
    [[noreturn]] void refuse_at(std::string_view line, std::string cause) const;

private:
    std::filesystem::path file_;
    std::string_view bytes_;
    std::string_view unread_;
    std::string_view line_;
    std::string_view words_;
};

/// A number as a binary file holds it.
template <typename Number>
Number binary_number(const char* bytes, std::endian order = std::endian::little) {
    std::array<char, sizeof(Number)> own{};
    std::copy_n(bytes, own.size(), own.begin());
    if (order != std::endian::native) std::ranges::reverse(own);
    return std::bit_cast<Number>(own);
}

[[noreturn]] void refuse_truncated(const std::filesystem::path& file, std::string_view cause);
/// Refuses a binary file that is shorter than it says.
void require_size(std::string_view bytes, std::size_t needed, const std::filesystem::path& file);

}  // namespace gsplay
