
#include <algorithm>

#include "common/assets/mesh/model.hpp"
#include "common/assets/mesh/named_files.hpp"
#include "common/base/files.hpp"
#include "common/base/limits.hpp"
#include "common/base/paths.hpp"
#include "common/base/text.hpp"
#include "common/scene/bare.hpp"
#include "common/scene/file/document.hpp"
#include "common/scene/scene.hpp"
#include "common/shader/includes.hpp"

namespace gsplay {
namespace {

namespace fs = std::filesystem;

void add_texts(const scene::Value& value, std::vector<std::string>& texts) {
    if (value.is(scene::Value::Kind::text)) texts.push_back(value.text);
    for (const scene::Value& item : value.items) add_texts(item, texts);
}

/// Where the scene is not valid TOML, these are its words and whatever stands between its quotes.
std::vector<std::string> texts_in_scene(const fs::path& file) {
    const std::string text = text_or_nothing(file, limits::scene_file_bytes);
    std::vector<std::string> texts;
    try {
        add_texts(scene::parse_document(text, file)->root, texts);
    } catch (const Refusal&) {
        texts.push_back(text);
        for (const std::string_view separators : {"\"\r\n", "'\r\n", "\"'\r\n\t =,[]{}"})
            for (const std::string_view piece : split(text, separators)) texts.emplace_back(piece);
    }
    return texts;
}

class FileSearch {
public:
    explicit FileSearch(const SceneOptions& options)
        : folders_(options.include_folders.begin(), options.include_folders.end()) {}

    /// Any folder that is named may be one of includes, and so may that of any file.
    void add(const fs::path& path) {
        std::error_code error;
        if (fs::is_directory(path, error)) folders_.insert(path);
        if (add_file(path)) folders_.insert(path.parent_path());
    }

    void add_scene(const fs::path& file) {
        const std::vector<std::string> texts = texts_in_scene(file);
        for (const std::string& text : texts) {
            const fs::path named = file.parent_path() / written_path(text);
            add(named);
            add(normal_path(named));
        }
        for (const std::string& prelude : texts) add_includes(prelude, file);
    }

    FileSet follow() {
        while (!waiting_.empty()) {
            const fs::path file = std::move(waiting_.back());
            waiting_.pop_back();
            if (is_model_file(file))
                for (const fs::path& named : files_named_by_model(file)) add_file(named);
            else
                add_includes(text_or_nothing(file, limits::shader_file_bytes), file);
        }
        return std::move(files_);
    }

private:
    /// A link to a file has other neighbours than the file, so only its folder is resolved.
    bool add_file(const fs::path& file) {
        std::error_code error;
        if (!fs::is_regular_file(file, error)) return false;
        const fs::path plain = in_real_folder(file);
        if (files_.insert(plain).second) waiting_.push_back(plain);
        return true;
    }

    void add_includes(std::string_view text, const fs::path& within) {
        const std::vector<fs::path> folders(folders_.begin(), folders_.end());
        for (const std::string_view name : possible_includes(text))
            for (const fs::path& place : include_places(name, within, folders)) add_file(place);
    }

    FileSet folders_;
    FileSet files_;
    std::vector<fs::path> waiting_;
};

}  // namespace

FileSet files_named_by(const SceneRef& ref, const SceneOptions& options) {
    FileSearch search(options);
    search.add(options.mesh);
    for (const std::string_view option : options.textures) {
        const std::string_view files = option.substr(option.find('=') + 1);
        search.add(files);
        for (const std::string_view file : split(files, ",")) search.add(file);
    }
    for (const fs::path& file : ref.files) {
        search.add(file);
        if (ref.kind == SceneRef::Kind::scene_file) search.add_scene(file);
        if (ref.kind != SceneRef::Kind::shader_files) continue;
        for (const auto& [stage, sibling] : scene::siblings_of(file)) search.add(sibling);
    }
    return search.follow();
}

}  // namespace gsplay
