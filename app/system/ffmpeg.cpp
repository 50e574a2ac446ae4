#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "app/system/ffmpeg.hpp"
#include "common/base/diagnostic.hpp"
#include "common/base/system.hpp"

namespace gsplay::system {

Ffmpeg::Ffmpeg(const ImageLayout& frames, double frames_per_second,
               const std::vector<std::string>& output_options)
    : film_(new_film()) {
    if (!film_.stream) throw MachineError(fmt::format("cannot start ffmpeg: {}", std::strerror(errno)));

    // Without -xerror, ffmpeg exits with 0 after it has failed to write the film's end.
    std::vector<std::string> words{"ffmpeg", "-loglevel", "error",         "-xerror", "-y",
                                   "-f",     "rawvideo",  "-pixel_format", "rgb0"};
    words.insert(words.end(), {"-video_size", fmt::format("{}x{}", frames.width, frames.height), "-framerate",
                               fmt::format("{}", frames_per_second), "-i", "pipe:0"});
    words.insert(words.end(), output_options.begin(), output_options.end());
    words.push_back(film_.address);
    try {
        child_ = std::make_unique<Child>("ffmpeg", std::move(words), film_.stream.get());
    } catch (const std::system_error& error) {
        throw MachineError(fmt::format(
            "a GIF or MP4 needs ffmpeg, which cannot be started ({}). {}, or record numbered .png files",
            error.code().message(), how_to_get(Need::ffmpeg)));
    }
}

void Ffmpeg::add(const Image& frame) {
    if (!child_->channel().write(frame.bytes.data(), frame.bytes.size()))
        throw MachineError("ffmpeg stopped before the last frame");
}

std::string Ffmpeg::finish() {
    if (child_->finish()) throw MachineError("ffmpeg could not encode the frames");
    std::fseek(film_.stream.get(), 0, SEEK_END);
    std::string bytes(std::max(std::ftell(film_.stream.get()), 0L), '\0');
    std::rewind(film_.stream.get());
    if (bytes.empty() || std::fread(bytes.data(), 1, bytes.size(), film_.stream.get()) != bytes.size())
        throw MachineError("ffmpeg left no film");
    return bytes;
}

}  // namespace gsplay::system
