#include "common/base/staged_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <optional>
#include <random>

#include "common/base/diagnostic.hpp"
#include "common/base/path_text.hpp"
#include "common/base/system.hpp"

namespace gsplay {
namespace {

namespace fs = std::filesystem;

std::array<std::atomic<const StagedFiles*>, 64> all_staged_files{};

void replace_staged_files(const StagedFiles* before, const StagedFiles* after) {
    for (std::atomic<const StagedFiles*>& slot : all_staged_files)
        if (const StagedFiles* expected = before; slot.compare_exchange_strong(expected, after)) return;
}

void append_to(const fs::path& file, std::string_view bytes) {
    errno = 0;
    std::FILE* const stream = system::open_to_append(file);
    const bool written = stream && std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size();
    if (!stream || std::fclose(stream) != 0 || !written)
        throw std::system_error(errno != 0 ? errno : EIO, std::generic_category());
}

MachineError cannot_write(const fs::path& file, const std::error_code& error) {
    return MachineError(fmt::format("cannot write {}: {}", path_text(file), error.message()));
}

}  // namespace

StagedFiles::StagedFiles() {
    replace_staged_files(nullptr, this);
}

StagedFiles::~StagedFiles() {
    remove_made();
    replace_staged_files(this, nullptr);
}

void StagedFiles::add(const fs::path& file, std::string_view bytes) {
    try {
        if (const std::optional<fs::path> place = system::file_to_replace(file)) return stage(*place, bytes);
        std::fflush(stdout);
        append_to(file, bytes);
    } catch (const std::system_error& error) {
        throw cannot_write(file, error.code());
    }
}

void StagedFiles::stage(const fs::path& file, std::string_view bytes) {
    const bool replaces = fs::exists(file);
    if (replaces) append_to(file, "");  // Renaming would take no notice of a file's being read-only.
    make_folder(file.parent_path());
    std::random_device random;
    const fs::path partial =
        file.parent_path() / fmt::format(".gsplay-{:08x}{:08x}.partial", random(), random());
    note_made(partial);
    append_to(partial, "");
    if (replaces) {
        system::copy_owner(file, partial);
        std::error_code has_no_modes;
        fs::permissions(partial, fs::status(file).permissions() | fs::perms::owner_write, has_no_modes);
    }
    append_to(partial, bytes);
    if (std::error_code has_no_modes; replaces)
        fs::permissions(partial, fs::status(file).permissions(), has_no_modes);
    renames_.push_back({partial.string(), file.string(), replaces});
}

void StagedFiles::commit() {
    // New names go first: only they need room on the disk, and only they can be taken back.
    std::ranges::stable_sort(renames_, {}, &Rename::replaces);
    for (const auto& [from, to, replaces] : renames_) {
        if (const std::error_code error = system::move_into_place(from, to)) throw cannot_write(to, error);
        if (!replaces) note_made(to);
    }
    last_made_ = nullptr;
    renames_.clear();
}

void StagedFiles::make_folder(const fs::path& folder) {
    if (fs::exists(folder) || !folder.has_relative_path()) return;
    make_folder(folder.parent_path());
    if (fs::create_directory(folder)) note_made(folder);
}

void StagedFiles::note_made(const fs::path& path) {
    last_made_ = &made_.emplace_back(Made{path.string(), last_made_});
}

void StagedFiles::remove_made() const {
    for (const Made* made = last_made_; made != nullptr; made = made->earlier)
        system::remove_entry(made->name.c_str());
}

void remove_partial_files() {
    for (const std::atomic<const StagedFiles*>& slot : all_staged_files)
        if (const StagedFiles* files = slot) files->remove_made();
}

}  // namespace gsplay
