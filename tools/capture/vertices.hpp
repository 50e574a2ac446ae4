#pragma once

#include "tools/capture/folder.hpp"
#include "tools/capture/values.hpp"

namespace gsplay::capture {

/// Cuts the parts that draws read out of the recorded buffers. Parts that touch become one file.
class VertexFiles {
public:
    VertexFiles(const RecordedFrame& frame, Folder& folder);

    /// Adds the topology, the attributes, the indices and the counts.
    void write(const RecordedDraw& draw, Value& entry);

private:
    struct Piece {
        std::size_t end = 0;
        std::string file{};
    };
    using Pieces = std::map<std::size_t, Piece>;  ///< By where they begin.

    Pieces::iterator piece_of(const Slice& slice);
    /// The file, and the offset in it of so many bytes before the slice.
    void write_place(const Slice& slice, std::size_t before, const std::string& label, const char* fallback,
                     Value& table);
    Value attribute_value(const RecordedAttribute& attribute, const VariableType& type,
                          std::int64_t earlier_vertices);

    const RecordedFrame& frame_;
    Folder& folder_;
    std::map<Index, Pieces> pieces_;
};

}  // namespace gsplay::capture
