#pragma once

#include <deque>

#include "common/plan/uniform_blocks.hpp"
#include "gl/mesh.hpp"
#include "gl/program.hpp"
#include "gl/queries.hpp"
#include "gl/target.hpp"

namespace gsplay::gl {

/// What outlives a plan, so that a reload makes only what changed.
struct Caches {
    Cache<ProgramSource, LinkedProgram, ProgramSourceHash> programs;
    Cache<std::shared_ptr<const Texture>, DeviceTexture> textures;
    BufferCache buffers;

    std::shared_ptr<LinkedProgram> link(const ProgramSource& source);
    void sweep();
};

/// A plan as OpenGL objects.
class LoadedPlan {
public:
    /// Shares the targets of `previous` that fit, and leaves their contents alone. Throws `Refusal`.
    LoadedPlan(std::shared_ptr<const Plan> plan, Caches& caches, const LoadedPlan* previous);

    void rewind();
    void draw(const Frame& frame, const DrawOptions& options, Queries& queries);

    std::vector<std::shared_ptr<Target>> targets;
    std::vector<Feedback> feedback;

private:
    struct LooseUniform {
        ActiveUniform* uniform;
        std::size_t offset;  ///< In `Frame::words`.
    };
    using BlockMembers = std::vector<std::pair<const ActiveUniform*, std::size_t>>;
    struct BoundTexture {
        GLuint unit;
        std::shared_ptr<const DeviceTexture> texture;
        GLuint sampler;
        const Sampling* sampling;
    };
    /// All that a draw binds but its loose uniforms. Draws that follow each other share one where they can.
    struct Setup {
        std::shared_ptr<LinkedProgram> program;
        VertexInput input;
        const DrawState* state;  ///< The same pointer for as long as the program and the state stay the same.
        std::vector<GLenum> draw_buffers;
        std::vector<std::size_t> block_offsets{};
        std::vector<BoundTexture> textures{};
    };
    struct LoadedDraw {
        const Setup* setup;
        DrawCall call;
        std::uint32_t first_uniform;  ///< In `uniforms_`.
        std::uint32_t uniform_count;
    };
    struct SharedSampler {
        Sampling sampling;
        Format format;
        SamplerObject object;
    };

    void load_pass(const Pass& pass, FramebufferObject& framebuffer, Caches& caches);
    void order_rows();
    void add_setup(const Draw& draw, const Pass& pass, const Draw* before, Caches& caches);
    /// Pairs each of the plan's uniforms with the driver's, by name. Their values are sent in each frame.
    void locate_uniforms(const Bindings& bindings, Setup& setup);
    void bind_textures(const Bindings& bindings, Setup& setup, Caches& caches);
    GLuint sampler_for(const Sampling& wanted, const TextureShape& shape);
    void clear(const Pass& pass) const;
    void apply(const Setup& setup, const Setup* before, const Box& target) const;
    void run_pass(const Pass& pass, const Frame& frame, std::size_t last_draw, Queries& queries);

    std::shared_ptr<const Plan> plan_;
    std::deque<Setup> setups_;
    std::vector<LooseUniform> uniforms_;
    std::vector<std::optional<LoadedDraw>> draws_;
    std::vector<FramebufferObject> framebuffers_;  ///< By step.
    std::vector<SharedSampler> samplers_;
    BlockWriter block_writer_;
    std::vector<std::uint8_t> blocks_;  ///< The uniform blocks of all draws.
    /// By size and members: draws whose block has the same words of the frame share one copy of it.
    std::map<std::pair<GLint, BlockMembers>, std::size_t> block_starts_;
    BufferObject block_buffer_;
};

}  // namespace gsplay::gl
