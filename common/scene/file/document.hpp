#pragma once

#include "common/scene/file/value.hpp"

namespace gsplay::scene {

/// A TOML text and its values, which point into it.
struct Document {
    SourceText source{};
    Value root{};
};

/// `file` names the text in messages. Throws `Refusal`.
std::shared_ptr<Document> parse_document(std::string text, const std::filesystem::path& file);

/// The VALUE of `--set NAME=VALUE`: a TOML value, an expression, or numbers between commas. Throws `Refusal`.
Value parse_option_value(std::string_view text);

/// TOML as a person would write it, with the comments that stood above and beside the values.
std::string to_toml(const Value& root);

}  // namespace gsplay::scene
