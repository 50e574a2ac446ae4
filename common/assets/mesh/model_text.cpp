#include "common/assets/mesh/model_text.hpp"

#include <fmt/core.h>

#include <charconv>
#include <utility>

#include "common/base/letter_case.hpp"

namespace gsplay {
namespace {

/// Padding with zeros and DOS's end mark count too.
bool is_blank(char letter) {
    return static_cast<unsigned char>(letter) <= ' ';
}

/// A model that was copied from a web page has no-break spaces, which are these two bytes.
bool separates_words(char letter) {
    return is_blank(letter) || letter == '\xc2' || letter == '\xa0';
}

bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

}  // namespace

std::optional<double> number_in(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc()) return std::nullopt;
    if (end == word.data() + word.size()) return number;
    if (*end != ',') return std::nullopt;
    std::string with_point(word);
    with_point[end - word.data()] = '.';
    return number_in(with_point);
}

ModelText::ModelText(std::string_view bytes, std::filesystem::path file)
    : file_(std::move(file)),
      bytes_(bytes),
      unread_(bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0)),
      line_(bytes.substr(0, 0)) {}

bool ModelText::next_line() {
    const auto start = std::ranges::find_if_not(unread_, separates_words);
    if (start == unread_.end()) return false;
    words_ = line_ = {start, std::find_if(start, unread_.end(), is_line_end)};
    unread_ = {start + line_.size(), unread_.end()};
    return true;
}

std::string_view ModelText::word() {
    const auto start = std::ranges::find_if_not(words_, separates_words);
    const auto end = std::find_if(start, words_.end(), separates_words);
    words_ = {end, words_.end()};
    return {start, end};
}

std::string ModelText::keyword() {
    return lower_case(word());
}

std::string_view ModelText::rest_of_line() {
    std::string_view rest(std::ranges::find_if_not(words_, is_blank), words_.end());
    while (!rest.empty() && is_blank(rest.back())) rest.remove_suffix(1);
    words_.remove_prefix(words_.size());
    return rest;
}

double ModelText::number(std::string_view word) const {
    if (const std::optional<double> number = number_in(word)) return *number;
    refuse_line(word.empty() ? "the line has too few numbers"
                             : fmt::format("'{:.40}' is not a number", word));
}

void ModelText::refuse_at(std::string_view line, std::string cause) const {
    int number = 1;
    for (const char* at = bytes_.data(); at != line.data(); ++at)
        if (*at == '\n' || (*at == '\r' && at[1] != '\n')) ++number;
    refuse("bad-model", {file_, number, std::string(line.substr(0, 240))}, std::move(cause));
}

void refuse_truncated(const std::filesystem::path& file, std::string_view cause) {
    refuse("bad-model", {file}, fmt::format("the model is truncated or damaged: {}", cause));
}

void require_size(std::string_view bytes, std::size_t needed, const std::filesystem::path& file) {
    if (bytes.size() < needed)
        refuse_truncated(file, fmt::format("it has {} bytes, and needs {}", bytes.size(), needed));
}

}  // namespace gsplay
