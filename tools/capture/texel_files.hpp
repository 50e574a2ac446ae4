#pragma once

#include <tuple>

#include "tools/capture/folder.hpp"
#include "tools/capture/values.hpp"

namespace gsplay::capture {

/// Writes an image's texels as PNG where that loses nothing, and else raw.
class TexelFiles {
public:
    TexelFiles(const RecordedFrame& frame, Folder& folder) : frame_(frame), folder_(folder) {}

    [[nodiscard]] static bool are_pictures(const RecordedImage& image);
    /// A file, or a list with one for each layer. A picture of a cube's face has t = 0 at its top.
    Value of(const RecordedImage& image, Index blob, Extent size, const std::string& label);

private:
    const RecordedFrame& frame_;
    Folder& folder_;
    std::map<std::tuple<Index, Format, Enum, int, int, bool>, Value> written_;
};

/// As few of width, height and layers as the kind of image needs.
Value size_value(Enum kind, Extent size);

}  // namespace gsplay::capture
