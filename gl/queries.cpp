#include "gl/queries.hpp"

namespace gsplay::gl {
namespace {

std::uint64_t result_of(const QueryObject& query) {
    GLuint64 value = 0;
    glGetQueryObjectui64v(*query, GL_QUERY_RESULT, &value);
    return value;
}

}  // namespace

void Queries::begin_frame(const DrawOptions& options, std::size_t draws) {
    options_ = options;
    drawn_.assign(draws, false);
    if (options.count_samples) samples_.resize(draws);
    if (options.count_primitives) primitives_.resize(draws);
    if (!options.timed) return;
    glQueryCounter(*start_, GL_TIMESTAMP);
    glFlush();  // A renderer that works tile by tile would take this time at the last tile.
}

void Queries::begin_draw(std::size_t draw) {
    drawn_[draw] = true;
    if (options_.count_samples) glBeginQuery(GL_SAMPLES_PASSED, *samples_[draw]);
    if (options_.count_primitives) glBeginQuery(GL_PRIMITIVES_GENERATED, *primitives_[draw]);
}

void Queries::end_draw() const {
    if (options_.count_samples) glEndQuery(GL_SAMPLES_PASSED);
    if (options_.count_primitives) glEndQuery(GL_PRIMITIVES_GENERATED);
}

void Queries::end_frame() const {
    if (options_.timed) glQueryCounter(*end_, GL_TIMESTAMP);
}

FrameStats Queries::results() const {
    FrameStats stats;
    for (std::size_t draw = 0; draw < drawn_.size(); ++draw) {
        if (options_.count_samples) stats.samples.push_back(drawn_[draw] ? result_of(samples_[draw]) : 0);
        if (options_.count_primitives)
            stats.primitives.push_back(drawn_[draw] ? result_of(primitives_[draw]) : 0);
    }
    if (options_.timed) stats.gpu_seconds = static_cast<double>(result_of(end_) - result_of(start_)) * 1e-9;
    return stats;
}

}  // namespace gsplay::gl
