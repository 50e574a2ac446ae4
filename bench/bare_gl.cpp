#include "bench/bare.hpp"
#include "gl/program.hpp"
#include "gl/state.hpp"
#include "gl/target.hpp"

namespace gsplay::bench {
namespace {

class BareGl final : public BareLoop {
public:
    explicit BareGl(const Plan& plan)
        : program_(plan.draws[0].bindings.program->source), target_(plan.targets[0]) {
        const std::vector<std::uint32_t>& words = *plan.draws[0].bindings.attributes[0].words;
        glBindVertexArray(*array_);
        glBindBuffer(GL_ARRAY_BUFFER, *vertices_);
        glBufferData(GL_ARRAY_BUFFER, std::ssize(words) * 4, words.data(), GL_STATIC_DRAW);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 20, nullptr);
        glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 20, reinterpret_cast<const void*>(8));
        glEnableVertexAttribArray(0);
        glEnableVertexAttribArray(1);
        glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer_);
        target_.attach(0);
        glUseProgram(*program_);
        glUniform1fv(glGetUniformLocation(*program_, "size"), 1,
                     reinterpret_cast<const float*>(uniform_of(plan, plan.draws[0], "size")));
        for (const Draw& draw : plan.draws)
            draws_.push_back({reinterpret_cast<const float*>(uniform_of(plan, draw, "shift")),
                              static_cast<GLint>(draw.first), static_cast<GLsizei>(draw.count)});
    }

    void draw() override {
        gl::enter_frame();
        glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer_);
        glViewport(0, 0, target_.texture.shape.width, target_.texture.shape.height);
        glClearBufferfv(GL_COLOR, 0, std::array<float, 4>{0, 0, 0, 1}.data());
        glUseProgram(*program_);
        glBindVertexArray(*array_);
        for (const Call& call : draws_) {
            glUniform2fv(shift_, 1, call.shift);
            glDrawArrays(GL_POINTS, call.first, call.count);
        }
        gl::leave_frame();
        glFlush();
    }

    void finish() override { glFinish(); }

    Image picture() override {
        target_.start_read();
        return Image(target_.finish_read());
    }

private:
    struct Call {
        const float* shift;
        GLint first;
        GLsizei count;
    };
    gl::LinkedProgram program_;
    GLint shift_ = glGetUniformLocation(*program_, "shift");
    gl::Target target_;
    gl::FramebufferObject framebuffer_;
    gl::VertexArrayObject array_;
    gl::BufferObject vertices_;
    std::vector<Call> draws_;
};

}  // namespace

std::unique_ptr<BareLoop> bare_gl(const Plan& plan) {
    return std::make_unique<BareGl>(plan);
}

}  // namespace gsplay::bench
