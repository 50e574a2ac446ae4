#include "common/scene/planning/raw_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <glm/gtc/packing.hpp>

#include "common/base/limits.hpp"
#include "common/plan/frame.hpp"
#include "common/scene/file/vocabulary.hpp"
#include "common/scene/planning/formulas.hpp"
#include "common/scene/planning/numbers.hpp"

namespace gsplay::planning {
namespace {

using scene::RawArray;
using scene::RawType;

static_assert(std::endian::native == std::endian::little);

template <typename Number>
Number number_at(const char* bytes) {
    Number number{};
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

/// Of one component, or of all four where they are packed.
std::size_t raw_size(RawType type) {
    switch (type) {
        case RawType::i8:
        case RawType::u8: return 1;
        case RawType::i16:
        case RawType::u16:
        case RawType::f16: return 2;
        case RawType::f64: return 8;
        default: return 4;
    }
}

bool holds_integers(RawType type) {
    return type <= RawType::u32;
}

/// One component of integers, and the value that stands for 1.
std::pair<std::int64_t, std::int64_t> raw_integer(const char* value, RawType type, int component) {
    const bool packed = is_packed(type);
    const int bits = !packed ? 8 * static_cast<int>(raw_size(type)) : component < 3 ? 10 : 2;
    std::uint32_t word = 0;
    std::memcpy(&word, packed ? value : value + component * raw_size(type),
                std::min(raw_size(type), sizeof word));
    const std::int64_t range = std::int64_t{1} << bits;
    const std::int64_t number = (packed ? word >> (10 * component) : word) & (range - 1);
    const bool has_sign =
        type == RawType::i8 || type == RawType::i16 || type == RawType::i32 || type == RawType::packed_signed;
    if (!has_sign) return {number, range - 1};
    return {number < range / 2 ? number : number - range, range / 2 - 1};
}

/// One component as the shader reads it.
std::uint32_t raw_word(const char* value, const RawArray& array, int component, Scalar scalar) {
    if (array.bgra && component < 3) component = 2 - component;
    const char* const own = value + component * raw_size(array.type);
    if (array.type == RawType::f32) return number_at<std::uint32_t>(own);
    if (array.type == RawType::f16)
        return std::bit_cast<std::uint32_t>(glm::unpackHalf1x16(number_at<std::uint16_t>(own)));
    if (array.type == RawType::f64)
        return std::bit_cast<std::uint32_t>(static_cast<float>(number_at<double>(own)));
    const auto [number, one] = raw_integer(value, array.type, component);
    if (scalar != Scalar::real) return static_cast<std::uint32_t>(number);
    const auto real = static_cast<double>(number);
    return std::bit_cast<std::uint32_t>(
        static_cast<float>(array.normalized ? std::max(real / static_cast<double>(one), -1.0) : real));
}

/// What an input reads where nothing is given: (0, 0, 0, 1).
std::array<std::uint32_t, 4> missing_words(Scalar scalar) {
    return {0, 0, 0, scalar == Scalar::real ? std::bit_cast<std::uint32_t>(1.0F) : 1};
}

/// What all of an input's arrays share.
std::optional<std::uint32_t> divisor_of(const std::vector<RawArray>& arrays) {
    std::optional<std::uint32_t> divisor;
    for (const RawArray& array : arrays) {
        if (array.constant != nullptr) continue;
        if (divisor.value_or(array.divisor) != array.divisor)
            refuse("unsupported", array.table->where(), "the locations of one input must have one divisor");
        divisor = array.divisor;
    }
    return divisor;
}

}  // namespace

struct RawFiles::Column {
    const RawArray* array = nullptr;
    const std::string* bytes = nullptr;  ///< Null for a constant.
    std::size_t offset = 0;
    std::size_t stride = 0;
    std::size_t size = 0;  ///< The bytes of one value.
    int components = 0;
    std::array<std::uint32_t, 4> words{};  ///< For the components that no file gives.

    [[nodiscard]] std::size_t values() const {
        if (bytes == nullptr) return SIZE_MAX;
        return bytes->size() < offset + size ? 0 : (bytes->size() - offset - size) / stride + 1;
    }
};

const std::string& RawFiles::bytes_of(const RawArray& array) {
    if (const auto known = bytes_.find(array.file); known != bytes_.end()) return known->second;
    files_.insert(array.file);
    std::string bytes = read_file(array.file, limits::raw_vertex_bytes, array.table->where());
    bytes_read_ += bytes.size();
    if (bytes_read_ > limits::raw_vertex_bytes)
        refuse("past-limit", array.table->where(),
               fmt::format("the raw files have more than the limit of {} bytes", limits::raw_vertex_bytes));
    return bytes_[array.file] = std::move(bytes);
}

void RawFiles::count_words(std::size_t words, const Location& where) {
    words_made_ += words;
    if (words_made_ > limits::raw_vertex_bytes / sizeof(std::uint32_t) - 1)
        refuse("past-limit", where,
               fmt::format("as 32-bit numbers, the raw vertices and indices pass the limit of {} bytes",
                           limits::raw_vertex_bytes));
}

const RawFiles::Indices& RawFiles::indices(const scene::DrawEntry& entry) {
    const RawArray& array = entry.raw.indices.value();
    const std::string& bytes = bytes_of(array);
    const std::size_t size = raw_size(array.type);
    const std::size_t held = (bytes.size() - std::min(array.offset, bytes.size())) / size;
    const std::size_t count = entry.count.value_or(held - std::min<std::size_t>(entry.first, held));
    if (entry.first + count > held || array.offset > bytes.size())
        refuse("index-out-of-range", array.table->where(),
               fmt::format("the draw reaches {} indices, and {} has only {} from byte {} on",
                           entry.first + count, array.file.filename().string(), held, array.offset));
    if (count > limits::vertices)
        refuse("past-limit", array.table->where(),
               fmt::format("the draw has more indices than the limit of {}", limits::vertices));

    const char* const start = bytes.data() + array.offset + entry.first * size;
    const std::int64_t restart = entry.raw.restart ? std::int64_t{*entry.raw.restart} : -1;
    Indices& made = indices_[fmt::format("{} {} {} {} {}", static_cast<const void*>(start), size, count,
                                         restart, entry.base_vertex)];
    if (made.words) return made;
    count_words(count, array.table->where());
    std::vector<std::uint32_t> words(count, restart_index);
    for (std::size_t i = 0; i < count; ++i) {
        const std::int64_t index = raw_integer(start + i * size, array.type, 0).first;
        made.restarts = made.restarts || index == restart;
        if (index == restart) continue;
        const std::int64_t vertex = index + entry.base_vertex;
        if (vertex < 0 || vertex >= restart_index)
            refuse("index-out-of-range", array.table->where(),
                   fmt::format("index {}, at byte {} of {}, is out of range{}", index,
                               start + i * size - bytes.data(), array.file.filename().string(),
                               vertex != index ? fmt::format(": 'base_vertex' makes it {}", vertex) : ""),
                   index == restart_index ? "To restart strips with it, give the draw restart = -1." : "");
        words[i] = static_cast<std::uint32_t>(vertex);
        made.vertex_end = std::max(made.vertex_end, std::size_t{words[i]} + 1);
    }
    made.words = std::make_shared<const std::vector<std::uint32_t>>(std::move(words));
    return made;
}

std::vector<RawFiles::Column> RawFiles::columns_of(const std::vector<RawArray>& arrays,
                                                   const Varying& input) {
    const ValueType& type = input.type;
    const std::size_t locations = static_cast<std::size_t>(type.columns) * type.elements();
    const bool has_one_table = arrays.size() == 1;
    if (type.scalar == Scalar::real64)
        refuse("unsupported", arrays[0].table->where(), fmt::format("the input '{}' is a double", input.name),
               "Make it a float.");
    if (!has_one_table && arrays.size() != locations)
        refuse("wrong-shape", arrays[0].table->where(),
               fmt::format("'{}' is of type {}, and takes one table or {}, not {}", input.name, name_of(type),
                           locations, arrays.size()));
    std::vector<Column> columns;
    for (std::size_t location = 0; location < locations; ++location) {
        const RawArray& array = arrays[has_one_table ? 0 : location];
        Column& column = columns.emplace_back(Column{.array = &array, .words = missing_words(type.scalar)});
        if (array.constant != nullptr) {
            const scene::Value value = array.constant->is(scene::Value::Kind::list)
                                           ? *array.constant
                                           : scene::list_value({*array.constant});
            const PackedList packed = pack_list(
                scene::list_value({value}),
                has_one_table && locations > 1 ? type : ValueType{type.scalar, type.rows}, input.name);
            column.components = packed.type.rows;
            std::copy_n(&packed.words[has_one_table ? location * type.rows : 0], column.components,
                        column.words.begin());
            continue;
        }
        if (type.scalar != Scalar::real && (!holds_integers(array.type) || array.normalized))
            refuse("wrong-shape", array.table->where(),
                   fmt::format("'{}' is of type {}, and cannot take {}{}", input.name, name_of(type),
                               array.normalized ? "normalized " : "",
                               scene::word_for(array.type, scene::words::raw_type)));
        const int components = array.components.value_or(type.rows);
        column.bytes = &bytes_of(array);
        column.size = raw_size(array.type) * (is_packed(array.type) ? 1 : components);
        column.offset = array.offset + (has_one_table ? location * column.size : 0);
        column.stride = array.stride > 0 ? array.stride : column.size * (has_one_table ? locations : 1);
        column.components = std::min(components, type.rows);
    }
    return columns;
}

std::optional<std::size_t> RawFiles::vertices_in(const std::vector<RawArray>& arrays, const Varying& input) {
    if (divisor_of(arrays) != 0U) return std::nullopt;
    return std::ranges::min(columns_of(arrays, input), {}, &Column::values).values();
}

void RawFiles::convert(std::vector<Column> columns, std::size_t start, std::size_t end,
                       AttributeBinding& binding) {
    // Arrays that differ only by a whole number of values are one array, which starts as early as it can.
    std::size_t skipped = SIZE_MAX;
    for (const Column& column : columns)
        if (column.bytes != nullptr) skipped = std::min(skipped, column.offset / column.stride);
    if (skipped == SIZE_MAX) skipped = 0;
    start += skipped;
    end += skipped;
    std::string key;
    append_bytes(key, &binding.type);
    for (Column& column : columns) {
        column.offset -= skipped * column.stride;
        const RawArray& array = *column.array;
        key += fmt::format("{} {} {} {} {} {} {};", static_cast<const void*>(column.bytes), column.offset,
                           column.stride, column.components, static_cast<int>(array.type), array.bgra,
                           array.normalized);
        append_bytes(key, &column.words);
    }
    Stretches& stretches = stretches_[key];
    const auto stride = static_cast<std::size_t>(binding.type.words());
    const auto end_of = [&](const auto& stretch) { return stretch.first + stretch.second->size() / stride; };

    // Once stretches have cost as much as all of the file would, the one that starts at 0 serves every draw.
    const bool from_zero = stretches.values > std::ranges::min(columns, {}, &Column::values).values();
    auto stretch = stretches.by_start.upper_bound(from_zero ? 0 : start);
    if (stretch != stretches.by_start.begin() && (from_zero || end_of(*std::prev(stretch)) >= start))
        --stretch;
    else
        stretch = stretches.by_start.emplace_hint(stretch, from_zero ? 0 : start,
                                                  std::make_shared<std::vector<std::uint32_t>>());
    std::vector<std::uint32_t>& words = *stretch->second;
    const std::size_t made = std::min(end_of(*stretch), end);
    count_words((end - made) * stride, columns[0].array->table->where());
    stretches.values += end - made;
    for (std::size_t value = made; value < end; ++value)
        for (const Column& column : columns)
            for (int row = 0; row < binding.type.rows; ++row)
                words.push_back(column.bytes == nullptr || row >= column.components
                                    ? column.words.at(row)
                                    : raw_word(column.bytes->data() + column.offset + value * column.stride,
                                               *column.array, row, binding.type.scalar));
    binding.words = stretch->second;
    binding.offset = static_cast<int>((start - stretch->first) * stride);
}

AttributeBinding RawFiles::attribute(const std::vector<RawArray>& arrays, const Varying& input,
                                     const scene::DrawEntry& entry, std::size_t vertex_end) {
    const std::vector<Column> columns = columns_of(arrays, input);
    const std::optional<std::uint32_t> divisor = divisor_of(arrays);
    const Location where = arrays[0].table->where();
    AttributeBinding binding{.name = input.name,
                             .type = input.type,
                             .per_instance = divisor > 0U,
                             .note = fmt::format("{}:{}", where.file.filename().string(), where.line)};
    binding.type.rows = std::ranges::max(columns, {}, &Column::components).components;
    if (!divisor) {
        convert(columns, 0, 1, binding);
        return binding;
    }
    binding.stride = binding.type.words();
    const std::size_t start = binding.per_instance ? entry.base_instance : 0;
    const std::size_t end =
        binding.per_instance ? start + (std::size_t{entry.instances} + *divisor - 1) / *divisor : vertex_end;
    if (vertex_end == 0 || entry.instances == 0) {
        // Nothing is read, but a buffer cannot be empty.
        binding.words = std::make_shared<const std::vector<std::uint32_t>>(binding.stride);
        binding.stride = 0;
        return binding;
    }
    const Column shortest = std::ranges::min(columns, {}, &Column::values);
    if (end > shortest.values())
        refuse("index-out-of-range", shortest.array->table->where(),
               fmt::format("{} reads {} values of '{}', and {} holds only {}", entry.name, end, input.name,
                           shortest.array->file.filename().string(), shortest.values()),
               fmt::format("They start at byte {} and are {} bytes apart, and the file has {}.",
                           shortest.offset, shortest.stride, shortest.bytes->size()));
    convert(columns, start, end, binding);
    if (*divisor <= 1) return binding;

    // Vulkan has no divisors without an extension, so each instance gets a value of its own.
    count_words(std::size_t{entry.instances} * binding.stride, where);
    std::vector<std::uint32_t> repeated;
    for (std::uint32_t instance = 0; instance < entry.instances; ++instance) {
        const auto value =
            binding.words->begin() + binding.offset + std::ptrdiff_t{instance / *divisor} * binding.stride;
        repeated.insert(repeated.end(), value, value + binding.stride);
    }
    binding.words = std::make_shared<const std::vector<std::uint32_t>>(std::move(repeated));
    binding.offset = 0;
    return binding;
}

std::vector<double> RawFiles::member(const RawArray& block, const Uniform& uniform) {
    const std::string& bytes = bytes_of(block);
    if (block.offset >= bytes.size())
        refuse("bad-value", block.table->where(),
               fmt::format("the block '{}' starts at byte {}, and {} has only {}", uniform.block,
                           block.offset, block.file.filename().string(), bytes.size()));
    const std::size_t scalar_words = ValueType{uniform.type.scalar}.words();
    const std::size_t size = scalar_words * sizeof(std::uint32_t);
    std::vector<std::uint32_t> words(uniform.type.words());
    for (int component = 0; component < uniform.type.components(); ++component)
        if (const std::size_t at = block.offset + uniform.layout.byte_of(uniform.type, component);
            at + size <= bytes.size())
            std::memcpy(&words[component * scalar_words], &bytes[at], size);
    if (uniform.type.scalar == Scalar::boolean)
        for (std::uint32_t& word : words) word = std::min(word, 1U);
    return from_words(uniform.type, words.data());
}

}  // namespace gsplay::planning
