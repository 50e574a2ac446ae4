#include "app/system/ffmpeg.hpp"

#include <sys/mman.h>

namespace gsplay::system {

/// A file in memory, which ffmpeg gets as its standard output. Not as "pipe:1", in which MP4 could not seek.
Ffmpeg::Film Ffmpeg::new_film() {
    std::FILE* const stream = fdopen(memfd_create("film", MFD_CLOEXEC), "rb");
    return stream ? Film{{stream, std::fclose}, "file:/dev/stdout"} : Film{};
}

}  // namespace gsplay::system
