#pragma once

#include <map>
#include <optional>

#include "common/scene/file/value.hpp"

/// What a draw says of bytes in files. The files are read when it is planned.
namespace gsplay::scene {

enum class RawType { i8, u8, i16, u16, i32, u32, f16, f32, f64, packed_signed, packed_unsigned };

constexpr bool is_packed(RawType type) {
    return type == RawType::packed_signed || type == RawType::packed_unsigned;
}

/// What `glVertexAttribPointer` and its kin take. Indices and blocks use only a part of it.
struct RawArray {
    const Value* table = nullptr;
    const Value* constant = nullptr;  ///< In place of all the rest.
    std::filesystem::path file{};
    std::size_t offset = 0;
    RawType type = RawType::f32;
    std::optional<int> components{};
    bool bgra = false;
    bool normalized = false;
    std::size_t stride = 0;
    std::uint32_t divisor = 0;
};

struct RawData {
    /// By member of `attributes` or `instance_attributes`: one array, or one for each location.
    std::map<const Value*, std::vector<RawArray>> attributes{};
    std::optional<RawArray> indices{};
    std::optional<std::uint32_t> restart{};  ///< As it stands in the file of indices.
    std::map<std::string, RawArray, std::less<>> blocks{};
};

}  // namespace gsplay::scene
