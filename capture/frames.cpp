#include "capture/frames.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <thread>

#include "capture/framebuffers.hpp"

namespace gsplay::capture {
namespace {

enum class Phase { undecided, passing, recording };

struct Library {
    std::string mailbox_file;
    Mailbox* mailbox = nullptr;
    std::recursive_mutex mutex;
    std::atomic<Phase> phase = Phase::passing;
    std::atomic<bool> kept_errors = false;
    std::int64_t frame_number = 0;
    std::unique_ptr<Recording> recording;

    Library() {
        const char* const file = std::getenv(mailbox_variable);
        const int descriptor = file != nullptr ? open(file, O_RDWR | O_CLOEXEC) : -1;
        if (descriptor < 0) return;
        void* const mapped =
            mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
        close(descriptor);
        if (mapped == MAP_FAILED) return;
        mailbox_file = file;
        mailbox = static_cast<Mailbox*>(mapped);
        mailbox->loaded = true;
        phase = Phase::undecided;
    }
};

/// Never destroyed: other threads may draw while the program exits.
Library& library() {
    static auto* const one = new Library;
    return *one;
}

/// Before the program can change its environment.
[[maybe_unused]] const Library& library_at_load = library();

/// A debug callback, or a driver that calls an exported function, comes back into a hook.
thread_local bool is_inside_hook = false;

/// Keeps the program's errors for it, and says whether there were any.
bool keep_errors(Context& context) {
    bool any = false;
    // There is a flag for each kind of error, but a lost context may report that for ever.
    for (int kinds = 0; kinds < 8; ++kinds) {
        const GLenum error = GL(GetError)();
        if (error == GL_NO_ERROR) break;
        any = library().kept_errors = true;
        if (context.errors.empty()) context.errors.push_back(error);
    }
    return any;
}

/// False where the call is one that a scene cannot hold.
bool read_unseen(Recording& recording, const Reading& reading, bool is_draw) {
    Context& context = *recording.context;
    const bool debugs = context.has(43, "GL_KHR_debug") && enabled(GL_DEBUG_OUTPUT);
    if (debugs) GL(Disable)(GL_DEBUG_OUTPUT);
    const AtEnd tidy([&] {
        if (debugs) GL(Enable)(GL_DEBUG_OUTPUT);
        for (int kinds = 0; kinds < 8 && GL(GetError)() != GL_NO_ERROR; ++kinds) continue;
    });
    try {
        if (context.is_es()) throw CannotHold("OpenGL ES");
        if (context.version() < 30) throw CannotHold("a context older than OpenGL 3.0");
        reading(recording);
        return true;
    } catch (const CannotHold& unheld) {
        recording.frame.steps.push_back({recording.call, "", Unheld{unheld.what(), is_draw}});
    } catch (const std::exception&) {
        recording.frame.steps.push_back({recording.call, "", Unheld{"more memory than there is", is_draw}});
    }
    recording.has_draw |= is_draw;
    return false;
}

[[noreturn]] void hand_over(const RecordedFrame& frame) {
    Mailbox& box = *library().mailbox;
    if (!box.claimed.exchange(true)) {
        try {
            std::ofstream file(library().mailbox_file, std::ios::binary | std::ios::app);
            file.exceptions(std::ios::failbit | std::ios::badbit);
            cereal::BinaryOutputArchive archive(file);
            archive(frame);
            file.close();
        } catch (const std::exception&) {
            box.write_error = errno != 0 ? errno : EIO;
        }
        // What the program has printed would be lost with it. Another thread may be in the midst of printing.
        if (ftrylockfile(stdout) == 0) {
            std::fflush(stdout);
            funlockfile(stdout);
        }
        // A handler would report a crash, or wait for this thread.
        std::signal(SIGTERM, SIG_DFL);
        box.finished = true;
    }
    // The command now ends the program.
    std::this_thread::sleep_for(std::chrono::minutes(1));
    _exit(0);
}

}  // namespace

Mailbox* mailbox() {
    return library().mailbox;
}

std::unique_lock<std::recursive_mutex> lock_library() {
    return std::unique_lock(library().mutex);
}

bool is_recording() {
    return library().phase.load(std::memory_order_relaxed) == Phase::recording && !is_inside_hook;
}

bool joins_recording() {
    Library& all = library();
    if (all.phase.load(std::memory_order_relaxed) != Phase::undecided) return is_recording();
    const auto lock = lock_library();
    if (all.phase == Phase::undecided) {
        const std::int64_t wanted = all.mailbox->frame;
        const bool chosen =
            all.mailbox->released && (wanted == Mailbox::first_that_draws || wanted == all.frame_number);
        if (chosen) all.recording = std::make_unique<Recording>();
        all.phase = chosen ? Phase::recording : Phase::passing;
    }
    return is_recording();
}

void record(const HookedCall& hooked) {
    const auto lock = lock_library();
    Recording* const recording = library().recording.get();
    Context* const context = current_context();
    if (recording == nullptr || context == nullptr || recording->is_full) return hooked.call();

    is_inside_hook = true;
    const AtEnd left([] { is_inside_hook = false; });
    recording->context = context;
    recording->call = hooked.name;
    keep_errors(*context);
    const bool held = !hooked.before || read_unseen(*recording, hooked.before, hooked.is_draw);
    hooked.call();
    // A call that is not held may be `glBegin`, after which nothing may be asked.
    if (held && !keep_errors(*context) && hooked.after) read_unseen(*recording, hooked.after, hooked.is_draw);
}

GLenum take_kept_error() {
    if (!library().kept_errors.load(std::memory_order_relaxed)) return GL_NO_ERROR;
    const auto lock = lock_library();
    Context* const context = current_context();
    if (context == nullptr || context->errors.empty()) return GL_NO_ERROR;
    const GLenum error = context->errors.front();
    context->errors.clear();
    return error;
}

void end_frame(const char* call, std::uintptr_t surface) {
    Library& all = library();
    if (all.mailbox == nullptr || is_inside_hook) return;
    const auto lock = lock_library();
    if (joins_recording() && (all.recording->has_draw || all.mailbox->frame != Mailbox::first_that_draws)) {
        Recording& recording = *all.recording;
        is_inside_hook = true;
        recording.call = call;
        recording.context = current_context();
        if (recording.context != nullptr && recording.context->surface(false) == surface)
            read_unseen(recording, read_shown_picture, false);
        else
            recording.frame.steps.push_back({call, "", Unheld{"a window that is not the current one"}});
        recording.frame.number = all.frame_number;
        recording.frame.program_name = program_invocation_short_name;
        hand_over(recording.frame);
    }
    all.recording.reset();
    all.phase = Phase::undecided;
    ++all.frame_number;
    ++all.mailbox->swaps;
}

}  // namespace gsplay::capture
