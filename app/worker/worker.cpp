#include "app/worker/worker.hpp"

#include <algorithm>

#include "app/system/process.hpp"
#include "app/worker/messages.hpp"
#include "app/worker/pool.hpp"
#include "tools/session.hpp"

namespace gsplay {
namespace {

using TrialClock = std::chrono::steady_clock;

/// Editors often save twice in a row. Letting the first trial end is then quicker than a new worker.
constexpr double seconds_for_an_overtaken_trial = 2;

/// The files go back before anything is compiled, so that they are known even if that crashes.
void try_scene(Session& session, const SceneRef& ref, const TrialRequest& request,
               const system::Channel& parent) {
    TrialReply reply;
    Diagnostics ignored;
    if (read_scene(ref, request.options, reply.files, ignored)) {
        parent.send(pack(reply));
        reply.files.merge(session.load(ref, request.options, request.conventions).files);
    }
    reply.done = true;
    parent.send(pack(reply));
}

}  // namespace

struct TrialWorker::State {
    TrialRequest request;
    double timeout = 0;
    std::unique_ptr<system::Child> child{};
    /// Requests that have had no last reply. All but the latest have been overtaken.
    int unanswered = 0;
    TrialClock::time_point began{};
    FileSet files{};

    void start_process() {
        child = std::make_unique<system::Child>(trial_worker_argument);
        child->channel().send(pack(TrialRequest{request.device, request.api}));
        unanswered = 0;
    }

    void send_request() {
        if (++unanswered == 1) began = TrialClock::now();
        child->channel().send(pack(request));
    }

    [[nodiscard]] TrialClock::time_point deadline() const {
        const std::chrono::duration<double> allowed(unanswered > 1 ? seconds_for_an_overtaken_trial
                                                                   : timeout);
        return began + std::chrono::ceil<std::chrono::milliseconds>(allowed);
    }

    /// Replaces a worker that died or hangs. An overtaken trial's fate is not held against the latest.
    std::optional<Outcome> give_up(Diagnostic error) {
        const bool overtaken = unanswered > 1;
        start_process();
        if (!overtaken) return Outcome{std::move(error), std::move(files)};
        send_request();
        return std::nullopt;
    }

    std::optional<Outcome> hear() {
        const std::optional<std::string> message = child->channel().receive();
        if (!message) return give_up(crash_error(request.ref.value(), child->cause_of_end()));
        auto reply = unpack<TrialReply>(*message);
        if (unanswered == 1) files.merge(reply.files);
        if (!reply.done) return std::nullopt;
        began = TrialClock::now();
        if (--unanswered > 0) return std::nullopt;
        return Outcome{std::nullopt, std::move(files)};
    }
};

TrialWorker::TrialWorker(const Options& options)
    : state_(std::make_unique<State>(State{{options.device, options.api}, options.timeout})) {
    // The window's own load reports what validation finds, so the trial need not pay for it.
    state_->request.device.validate = false;
    state_->start_process();
}

TrialWorker::~TrialWorker() = default;

void TrialWorker::start(const SceneRef& ref, const SceneOptions& options, Conventions conventions) {
    State& state = *state_;
    // An idle worker has nothing to say, so one that can be read from has been killed.
    if (state.unanswered == 0 && system::wait_for_any({&state.child->channel(), 1}, {}))
        state.start_process();
    state.request.ref = ref;
    state.request.options = options;
    state.request.conventions = conventions;
    state.files = {ref.files.begin(), ref.files.end()};
    state.send_request();
}

std::optional<TrialWorker::Outcome> TrialWorker::wait(std::chrono::milliseconds patience) {
    using std::chrono::milliseconds;
    State& state = *state_;
    const auto until = TrialClock::now() + std::min<milliseconds>(patience, std::chrono::hours(24));
    std::optional<Outcome> outcome;
    while (!outcome && state.unanswered > 0) {
        const auto left =
            std::chrono::ceil<milliseconds>(std::min(until, state.deadline()) - TrialClock::now());
        if (system::wait_for_any({&state.child->channel(), 1}, left))
            outcome = state.hear();
        else if (TrialClock::now() >= state.deadline())
            outcome = state.give_up(timeout_error(state.request.ref.value(), state.timeout));
        else if (TrialClock::now() >= until)
            break;
    }
    return outcome;
}

void serve_trials() {
    system::serve_parent([](const system::Channel& parent) {
        std::optional<Session> session;
        while (const std::optional<std::string> message = parent.receive()) {
            const auto request = unpack<TrialRequest>(*message);
            if (!session)
                session.emplace(
                    SessionOptions{request.device, request.api != Api::vk, request.api != Api::gl});
            if (request.ref) try_scene(*session, *request.ref, request, parent);
        }
    });
}

}  // namespace gsplay
