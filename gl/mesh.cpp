#include "gl/mesh.hpp"

#include <algorithm>
#include <bit>

#include "common/plan/primitives.hpp"
#include "gl/state.hpp"

namespace gsplay::gl {
namespace {

constexpr int word_bytes = sizeof(std::uint32_t);

int location_count(const AttributeBinding& binding) {
    return binding.type.columns * binding.type.elements();
}

/// Points an input at the bound array buffer.
void point_at_buffer(const AttributeBinding& binding, GLuint location) {
    const ValueType& type = binding.type;
    for (int column = 0; column < location_count(binding); ++column, ++location) {
        const auto* const start = reinterpret_cast<const void*>(
            static_cast<std::uintptr_t>(binding.offset + column * type.rows) * word_bytes);
        if (type.scalar == Scalar::real)
            glVertexAttribPointer(location, type.rows, GL_FLOAT, GL_FALSE, binding.stride * word_bytes,
                                  start);
        else
            glVertexAttribIPointer(location, type.rows,
                                   type.scalar == Scalar::integer ? GL_INT : GL_UNSIGNED_INT,
                                   binding.stride * word_bytes, start);
        glVertexAttribDivisor(location, binding.per_instance ? 1 : 0);
        glEnableVertexAttribArray(location);
    }
}

void set_constant(const AttributeBinding& binding, GLuint location) {
    const ValueType& type = binding.type;
    for (int column = 0; column < location_count(binding); ++column, ++location) {
        std::array<std::uint32_t, 4> value{
            0, 0, 0, type.scalar == Scalar::real ? std::bit_cast<std::uint32_t>(1.0F) : 1};
        std::copy_n(binding.words->begin() + binding.offset + column * type.rows, type.rows, value.begin());
        if (type.scalar == Scalar::real)
            glVertexAttrib4fv(location, std::bit_cast<std::array<GLfloat, 4>>(value).data());
        else if (type.scalar == Scalar::integer)
            glVertexAttribI4iv(location, std::bit_cast<std::array<GLint, 4>>(value).data());
        else
            glVertexAttribI4uiv(location, value.data());
    }
}

std::shared_ptr<BufferObject> upload_words(const Words& words) {
    auto buffer = std::make_shared<BufferObject>();
    glBindBuffer(GL_ARRAY_BUFFER, **buffer);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(words->size() * word_bytes), words->data(),
                 GL_STATIC_DRAW);
    return buffer;
}

}  // namespace

Feedback::Feedback(const FeedbackBuffer& description) : description_(description) {
    const std::size_t words = std::max<std::size_t>(description.capacity * description.stride, 1);
    for (const BufferObject& half : halves_) {
        glBindBuffer(GL_ARRAY_BUFFER, *half);
        glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(words * word_bytes), nullptr, GL_DYNAMIC_COPY);
    }
}

void Feedback::rewind() {
    count_ = 0;
    if (!description_.initial) return;
    count_ = static_cast<GLsizei>(
        std::min(description_.initial->size() / description_.stride, description_.capacity));
    glBindBuffer(GL_ARRAY_BUFFER, front());
    glBufferSubData(GL_ARRAY_BUFFER, 0, GLsizeiptr{*count_} * description_.stride * word_bytes,
                    description_.initial->data());
}

void Feedback::begin(Primitive primitive) {
    vertices_per_primitive_ = vertices_of(primitive);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, *halves_.at(1 - front_));
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, *written_);
    glBeginTransformFeedback(mode_of(list_of(primitive)));
}

void Feedback::end() {
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    front_ = 1 - front_;
    count_.reset();
}

GLsizei Feedback::vertex_count() {
    if (!count_) {
        GLint primitives = 0;
        glGetQueryObjectiv(*written_, GL_QUERY_RESULT, &primitives);
        count_ = primitives * vertices_per_primitive_;
    }
    return *count_;
}

std::vector<std::uint32_t> Feedback::read() {
    std::vector<std::uint32_t> words(static_cast<std::size_t>(vertex_count()) * description_.stride);
    glBindBuffer(GL_ARRAY_BUFFER, front());
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(words.size() * word_bytes), words.data());
    return words;
}

VertexInput::VertexInput(const Draw& draw, GLuint program, BufferCache& cache) : draw_(&draw) {
    const auto buffer_of = [&](const Words& words) {
        return **buffers_.emplace_back(cache.get(words, [&] { return upload_words(words); }));
    };
    glBindVertexArray(*array_);
    if (draw.indices) glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer_of(draw.indices));
    for (const AttributeBinding& binding : draw.bindings.attributes) {
        const GLint location = glGetAttribLocation(program, binding.name.c_str());
        if (location < 0) continue;
        if (binding.type.scalar == Scalar::real64)
            refuse("unsupported", draw.where, "the input '" + binding.name + "' is a double",
                   "Make it a float.");
        if (binding.feedback || binding.stride == 0) {
            late_.push_back({&binding, static_cast<GLuint>(location)});
        } else {
            glBindBuffer(GL_ARRAY_BUFFER, buffer_of(binding.words));
            point_at_buffer(binding, location);
        }
    }
    glBindVertexArray(0);
}

bool VertexInput::serves(const Draw& draw) const {
    // A capture changes which half of a feedback buffer is read.
    return late_.empty() && draw.indices == draw_->indices &&
           draw.bindings.attributes == draw_->bindings.attributes;
}

void VertexInput::bind(const std::vector<Feedback>& feedback) const {
    glBindVertexArray(*array_);
    for (const auto& [binding, location] : late_) {
        if (binding->feedback) {
            glBindBuffer(GL_ARRAY_BUFFER, feedback[*binding->feedback].front());
            point_at_buffer(*binding, location);
        } else {
            set_constant(*binding, location);
        }
    }
}

DrawCall::DrawCall(const Draw& draw)
    : draw_(&draw),
      mode_(mode_of(draw.topology)),
      first_(static_cast<GLint>(draw.first)),
      count_(static_cast<GLsizei>(draw.count)),
      plain_(!draw.indices && draw.instances == 1 && !draw.count_from && !draw.capture &&
             draw.topology != Topology::patches) {}

void DrawCall::run_any(std::vector<Feedback>& feedback) const {
    const Draw& draw = *draw_;
    const GLsizei count = draw.count_from ? feedback[*draw.count_from].vertex_count() : count_;
    const auto instances = static_cast<GLsizei>(draw.instances);
    if (draw.topology == Topology::patches) {
        glPatchParameteri(GL_PATCH_VERTICES, draw.patch_vertices);
        glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, draw.default_levels.outer.data());
        glPatchParameterfv(GL_PATCH_DEFAULT_INNER_LEVEL, draw.default_levels.inner.data());
    }
    if (draw.capture)
        feedback[*draw.capture].begin(final_primitive(draw.topology, draw.bindings.program->interface));
    if (draw.restart) glEnable(GL_PRIMITIVE_RESTART);
    if (draw.indices)
        glDrawElementsInstanced(mode_, count, GL_UNSIGNED_INT, nullptr, instances);
    else
        glDrawArraysInstanced(mode_, first_, count, instances);
    if (draw.restart) glDisable(GL_PRIMITIVE_RESTART);
    if (draw.capture) feedback[*draw.capture].end();
}

}  // namespace gsplay::gl
