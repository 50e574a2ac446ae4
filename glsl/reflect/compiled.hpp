#pragma once

#include <cstdint>
#include <memory>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <vector>

#include "common/shader/program.hpp"

namespace gsplay::glsl {

struct LogLayout;

struct Module {
    Stage stage = Stage::vertex;
    std::vector<std::uint32_t> spirv{};
    std::string entry_point = "main";
    /// As Vulkan counts them against the device's limits.
    int input_components = 0;
    int output_components = 0;
    std::uint32_t output_vertices = 0;  ///< At most, from one invocation of a geometry shader.
};

/// Where one `Uniform` of the interface stands in its block, in bytes.
struct MemberLayout {
    std::string name;
    ValueType type{};
    std::uint32_t offset = 0;
    std::uint32_t array_stride = 0;
    std::uint32_t matrix_stride = 0;
    bool row_major = false;
};

struct BlockLayout {
    std::string name;
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t element = 0;  ///< Within the binding, in an array of blocks.
    bool push_constant = false;
    /// The whole block before any uniform is set: initialisers, `gl_DepthRange`, and otherwise zero.
    std::vector<std::uint8_t> defaults{};
    std::vector<MemberLayout> members{};
};

/// One `Sampler` of the interface that the modules use.
struct SamplerLayout {
    std::string name;
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t element = 0;
    /// A port may declare a texture and its sampler apart. Both are then listed, under the texture's name.
    enum class Descriptor { combined, image, sampler, texel_buffer } descriptor = Descriptor::combined;
};

/// A port's storage block that the modules read.
struct StorageLayout {
    std::string name;
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
};

/// A vertex input or fragment output that the modules declare. Its columns and elements follow `location`.
struct LocationLayout {
    std::string name;
    ValueType type{};
    std::uint32_t location = 0;
};

/// A program as Vulkan takes it.
struct Compiled {
    std::vector<Module> modules{};  ///< In pipeline order.
    std::vector<BlockLayout> blocks{};
    std::vector<SamplerLayout> samplers{};
    std::vector<LocationLayout> inputs{};   ///< Only those that are read.
    std::vector<LocationLayout> outputs{};  ///< Only those that are written.
    /// The SPIR-V capabilities of all modules, which the device's features must cover.
    std::vector<spv::Capability> capabilities{};
    bool has_flat_varyings = false;
    std::vector<StorageLayout> storage{};
    std::shared_ptr<const LogLayout> log{};  ///< Of an instrumented program.
};

}  // namespace gsplay::glsl
