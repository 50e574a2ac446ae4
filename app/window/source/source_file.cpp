#include "app/window/source/source_file.hpp"

#include <fmt/core.h>

#include <utility>

#include "common/base/files.hpp"
#include "common/base/letter_case.hpp"
#include "common/base/limits.hpp"
#include "common/shader/lines.hpp"

namespace gsplay::window {

SourceFile::SourceFile(std::filesystem::path file, std::filesystem::path draft_folder)
    : path_(std::move(file)), draft_folder_(std::move(draft_folder)) {
    show({});
    refresh();
}

SourceFile::SourceFile(std::filesystem::path name, std::string_view text, std::string why_read_only)
    : path_(std::move(name)), saved_text_(editable_text(text)), why_read_only_(std::move(why_read_only)) {
    show(saved_text_);
}

void SourceFile::show(std::string text) {
    text_ = std::move(text);
    lines_ = lines_of(text_);
    syntax_ = lower_case_extension(path_) == ".toml" ? toml_syntax(text_) : glsl_syntax(text_);
    change_ = LineChange(lines_of(saved_text_), lines_);
}

void SourceFile::type(std::string text) {
    show(std::move(text));
    if (edited()) {
        write_draft();
        return;
    }
    remove_draft();
    if (conflicts_) refresh();
}

void SourceFile::refresh() {
    if (!draft_folder_) return;
    std::string bytes;
    std::string fault;
    try {
        std::string read = read_file(path_, limits::shader_file_bytes);
        plain_text(read, path_);  // It refuses what is not text.
        bytes = std::move(read);
    } catch (const Refusal& refusal) {
        fault = refusal.diagnostic.cause;
    }
    std::string text = editable_text(bytes);
    const bool agrees = fault.empty() && text == text_;
    conflicts_ = edited() && !agrees && (bytes != saved_ || !fault.empty());
    if (edited() && !agrees) return;

    remove_draft();
    why_read_only_ = std::move(fault);
    saved_ = std::move(bytes);
    saved_text_ = text;
    if (text != text_) ++revision_;
    show(std::move(text));
}

bool SourceFile::save() {
    refresh();
    if (conflicts_) return false;
    if (!edited()) return true;
    write_file(path_, bytes());
    refresh();
    return true;
}

void SourceFile::discard() {
    ++revision_;
    type(saved_text_);
    refresh();
}

std::filesystem::path SourceFile::set_aside() {
    if (!write_draft()) throw MachineError("there is nowhere to keep the typed text: copy it first");
    std::filesystem::path kept = std::exchange(draft_, {});
    discard();
    return kept;
}

bool SourceFile::write_draft() {
    const auto written = [this](const std::filesystem::path& file) {
        try {
            write_file(file, bytes());
        } catch (const MachineError&) {
            return false;
        }
        draft_ = file;
        return true;
    };
    if (!draft_.empty() && written(draft_)) return true;
    std::filesystem::path name = path_.filename();
    name += ".unsaved";
    std::error_code unknown;
    return written(unused_path(draft_folder_.value_or("") / name)) ||
           written(unused_path(std::filesystem::temp_directory_path(unknown) / name));
}

void SourceFile::remove_draft() {
    std::error_code gone;
    if (!draft_.empty()) std::filesystem::remove(std::exchange(draft_, {}), gone);
}

std::filesystem::path unused_path(const std::filesystem::path& wanted) {
    std::filesystem::path path = wanted;
    std::error_code unreadable;
    for (int number = 2; std::filesystem::exists(std::filesystem::symlink_status(path, unreadable)); ++number)
        (path = wanted) += fmt::format("-{}", number);
    return path;
}

}  // namespace gsplay::window
