#pragma once

#include <map>
#include <unordered_map>

#include "common/base/files.hpp"
#include "common/plan/plan.hpp"
#include "common/scene/file/description.hpp"

namespace gsplay::planning {

/// Turns the bytes of a scene's raw files into the plan's words. It reads each file once, and converts only
/// what draws reach. All throw `Refusal`.
class RawFiles {
public:
    explicit RawFiles(FileSet& files) : files_(files) {}

    struct Indices {
        Words words{};  ///< From the draw's `first` on, plus its `base_vertex`.
        bool restarts = false;
        std::size_t vertex_end = 0;  ///< One more than the highest.
    };
    /// For a draw that has a file of them.
    const Indices& indices(const scene::DrawEntry& entry);

    /// How many values the files hold for an input. None where it does not advance for each vertex.
    std::optional<std::size_t> vertices_in(const std::vector<scene::RawArray>& arrays, const Varying& input);
    /// Feeds an input for the vertices below `vertex_end`, or for all of the draw's instances.
    AttributeBinding attribute(const std::vector<scene::RawArray>& arrays, const Varying& input,
                               const scene::DrawEntry& entry, std::size_t vertex_end);

    /// The numbers of one member of a block, column by column.
    std::vector<double> member(const scene::RawArray& block, const Uniform& uniform);

private:
    /// Where the values for one location of an input stand.
    struct Column;
    /// Stretches of converted values, by the number of the first. They grow at their ends while draws are
    /// planned, so that draws which overlap in a file share one.
    struct Stretches {
        std::map<std::size_t, std::shared_ptr<std::vector<std::uint32_t>>> by_start{};
        std::size_t values = 0;
    };

    const std::string& bytes_of(const scene::RawArray& array);
    std::vector<Column> columns_of(const std::vector<scene::RawArray>& arrays, const Varying& input);
    void convert(std::vector<Column> columns, std::size_t start, std::size_t end, AttributeBinding& binding);
    void count_words(std::size_t words, const Location& where);

    FileSet& files_;
    std::map<std::filesystem::path, std::string> bytes_;
    std::unordered_map<std::string, Stretches> stretches_;
    std::unordered_map<std::string, Indices> indices_;
    std::size_t bytes_read_ = 0;
    std::size_t words_made_ = 0;
};

}  // namespace gsplay::planning
