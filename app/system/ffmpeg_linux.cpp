#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "app/system/ffmpeg.hpp"
#include "common/base/diagnostic.hpp"

namespace gsplay::system {
namespace {

int wait_for_ffmpeg(int pid) {
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
    return status;
}

}  // namespace

Ffmpeg::Ffmpeg(const ImageLayout& frames, double frames_per_second,
               const std::vector<std::string>& output_options)
    : film_(fdopen(memfd_create("film", MFD_CLOEXEC), "rb"), std::fclose) {
    // A socket, since writing to one whose reader has gone need not raise a signal.
    std::array<int, 2> ends{};
    if (!film_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw MachineError(fmt::format("cannot start ffmpeg: {}", std::strerror(errno)));

    // Without -xerror, ffmpeg exits with 0 after it has failed to write the film's end.
    std::vector<std::string> words{"ffmpeg", "-loglevel", "error",         "-xerror", "-y",
                                   "-f",     "rawvideo",  "-pixel_format", "rgb0"};
    words.insert(words.end(), {"-video_size", fmt::format("{}x{}", frames.width, frames.height), "-framerate",
                               fmt::format("{}", frames_per_second), "-i", "pipe:0"});
    words.insert(words.end(), output_options.begin(), output_options.end());
    words.emplace_back("file:/dev/stdout");  // Not "pipe:1", in which MP4 could not seek.
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t at = 0; at < words.size(); ++at) arguments[at] = words[at].data();

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(film_.get()), STDOUT_FILENO);
    const int error = posix_spawnp(&pid_, "ffmpeg", &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    frames_out_ = ends[0];
    if (error == 0) return;
    close(frames_out_);
    throw MachineError(
        fmt::format("a GIF or MP4 needs ffmpeg, which cannot be started ({}); install the "
                    "package ffmpeg, or record numbered .png files",
                    std::strerror(error)));
}

Ffmpeg::~Ffmpeg() {
    close(frames_out_);
    if (pid_ == 0) return;
    kill(pid_, SIGKILL);
    wait_for_ffmpeg(pid_);
}

void Ffmpeg::add(const Image& frame) {
    for (std::size_t at = 0; at < frame.bytes.size();) {
        const ssize_t sent =
            send(frames_out_, frame.bytes.data() + at, frame.bytes.size() - at, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) throw MachineError("ffmpeg stopped before the last frame");
        at += std::max<ssize_t>(sent, 0);
    }
}

std::string Ffmpeg::finish() {
    shutdown(frames_out_, SHUT_WR);
    if (wait_for_ffmpeg(std::exchange(pid_, 0)) != 0)
        throw MachineError("ffmpeg could not encode the frames");
    std::fseek(film_.get(), 0, SEEK_END);
    std::string bytes(std::max(std::ftell(film_.get()), 0L), '\0');
    std::rewind(film_.get());
    if (bytes.empty() || std::fread(bytes.data(), 1, bytes.size(), film_.get()) != bytes.size())
        throw MachineError("ffmpeg left no film");
    return bytes;
}

}  // namespace gsplay::system
