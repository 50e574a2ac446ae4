#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "app/system/process.hpp"
#include "common/image/image.hpp"

namespace gsplay::system {

/// A running ffmpeg that turns RGBA8 frames into a film. It writes to a temporary file, so an interrupt
/// leaves none of the user's half written, and no path of the user's is ever read as an option or a protocol.
class Ffmpeg {
public:
    /// `output_options` must name the format. Throws `MachineError` where ffmpeg is not installed.
    Ffmpeg(const ImageLayout& frames, double frames_per_second,
           const std::vector<std::string>& output_options);

    /// Both throw `MachineError` where ffmpeg has failed.
    void add(const Image& frame);
    /// The film's bytes.
    std::string finish();

private:
    struct Film {
        std::shared_ptr<std::FILE> stream;  ///< The file goes when this does. Null on failure.
        std::string address;                ///< For ffmpeg, whose standard output is `stream`.
    };
    static Film new_film();

    Film film_;
    std::unique_ptr<Child> child_;
};

}  // namespace gsplay::system
