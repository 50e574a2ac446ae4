#pragma once

#include <optional>

#include "common/scene/scene.hpp"

/// The course, as the files of `course/` give it. `data` is the folder that holds that one, `examples/` and
/// `shaders/`. Every function here throws `Refusal`.
namespace gsplay::course {

/// Whole lines of one of a scene's files: from the only line that holds `from`, to the next that holds `to`.
struct Passage {
    std::string file;  ///< With no folder. The scene file is "scene.toml".
    std::string from;
    std::string to{};  ///< Empty for one line.
    Location where{};
};

/// The offset and length of a passage, with its last line feed.
std::pair<std::size_t, std::size_t> find_passage(const Passage& passage, std::string_view text);

/// What an exercise puts in a passage's place.
struct Change {
    Passage passage;
    std::optional<std::string> start{};     ///< With none, the shipped lines stay.
    std::optional<std::string> solution{};  ///< With none, the start's do.
};

struct Exercise {
    std::string title{};
    std::string task{};
    std::vector<std::string> hints{};  ///< Each tells more than the last.
    std::vector<Change> changes{};
    double max_delta = 2;
};

struct Lesson {
    int number = 0;
    SceneRef scene{};
    std::vector<std::string> idea{};  ///< Paragraphs. Here and in the exercise, code stands in backticks.
    std::vector<Passage> code{};
    std::vector<std::string> drawing_options{};  ///< For `emitted`, which makes the drawing.
    std::string drawing_caption{};
    Exercise exercise{};
};

Lesson read_lesson(const std::filesystem::path& data, int number, const Location& named_at = {});

/// The scenes of the lessons that follow the examples. Each has a fault, which its exercise mends.
std::vector<SceneRef> broken_scenes(const std::filesystem::path& data);

struct Excerpt {
    std::filesystem::path file;
    int line = 1;
    std::string text{};  ///< Less the indentation that all of its lines share.
};

/// A passage as it now stands in the lesson's shipped files.
Excerpt excerpt_of(const Lesson& lesson, const Passage& passage);
std::string unindented(std::string_view lines);

struct Chapter {
    std::string title;
    std::string summary{};
    std::vector<int> lessons{};
    std::string page{};  ///< In `docs/`, for a chapter that is read and has no lessons.
};

struct Contents {
    std::vector<Chapter> chapters{};
    std::vector<int> showcase{};  ///< The lessons whose pictures open the gallery.
};

Contents read_contents(const std::filesystem::path& data);

}  // namespace gsplay::course
