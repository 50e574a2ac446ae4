#pragma once

#include "common/base/cache.hpp"
#include "common/plan/plan.hpp"
#include "gl/object.hpp"

namespace gsplay::gl {

/// The two halves of a `FeedbackBuffer`.
class Feedback {
public:
    explicit Feedback(const FeedbackBuffer& description);

    void rewind();
    /// Records the draws up to `end`, after which they are what it holds.
    void begin(Primitive primitive);
    void end();

    [[nodiscard]] GLuint front() const { return *halves_.at(front_); }
    /// Waits for the last capture: OpenGL 3.3 cannot draw by a count that only the GPU knows.
    GLsizei vertex_count();
    std::vector<std::uint32_t> read();

private:
    FeedbackBuffer description_;
    std::array<BufferObject, 2> halves_;
    std::size_t front_ = 0;
    QueryObject written_;
    int vertices_per_primitive_ = 1;
    std::optional<GLsizei> count_;
};

using BufferCache = Cache<Words, BufferObject>;

/// A draw's vertices and indices, bound to a program's inputs.
class VertexInput {
public:
    VertexInput(const Draw& draw, GLuint program, BufferCache& cache);

    /// Whether a draw of the same program could use it too.
    [[nodiscard]] bool serves(const Draw& draw) const;
    void bind(const std::vector<Feedback>& feedback) const;

private:
    /// An input that the vertex array cannot remember: a constant, or one that follows a feedback buffer.
    struct LateInput {
        const AttributeBinding* binding;
        GLuint location;
    };
    const Draw* draw_;
    VertexArrayObject array_;
    std::vector<std::shared_ptr<BufferObject>> buffers_;
    std::vector<LateInput> late_;
};

/// The call that starts a draw. It copies what most draws need, so that thousands of them stay in the cache.
class DrawCall {
public:
    explicit DrawCall(const Draw& draw);

    void run(std::vector<Feedback>& feedback) const {
        if (plain_)
            glDrawArrays(mode_, first_, count_);
        else
            run_any(feedback);
    }

private:
    void run_any(std::vector<Feedback>& feedback) const;

    const Draw* draw_;
    GLenum mode_;
    GLint first_;
    GLsizei count_;
    bool plain_;
};

}  // namespace gsplay::gl
