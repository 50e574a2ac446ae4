#include "common/scene/file/raw_data.hpp"

#include <array>

#include "common/base/limits.hpp"
#include "common/scene/file/sections.hpp"
#include "common/scene/file/vocabulary.hpp"

namespace gsplay::scene {
namespace {

std::size_t as_byte_count(const Value& value) {
    return as_count(value, 0, limits::raw_vertex_bytes);
}

RawArray read_place_in_file(const Value& table, Description& scene) {
    RawArray array{.table = &table,
                   .file = read_path(required(table, "file"), FileReference::Kind::asset, scene)};
    read_key(table, "offset", array.offset, as_byte_count);
    return array;
}

void read_components(const Value& value, RawArray& array) {
    if (!value.is(Value::Kind::text)) {
        array.components = static_cast<int>(as_whole(value, 1, 4));
        if (is_packed(array.type) && array.components != 4)
            refuse("bad-value", value.where(), "a packed type has 4 components");
        return;
    }
    as_word(value, word_list("bgra"));
    array.bgra = true;
    array.components = 4;
}

RawArray read_array(const Value& table, bool per_instance, Description& scene) {
    check_keys(table, keys::attribute);
    if (const Value* constant = table.find("value")) {
        for (const Value& other : table.items)
            if (&other != constant)
                refuse("conflicting-keys", other.where(),
                       fmt::format("an attribute with 'value' cannot have '{}'", other.key));
        if (!constant->is(Value::Kind::number) && as_list(*constant).empty())
            refuse_kind(*constant, "a number, or a list of them");
        return {.table = &table, .constant = constant};
    }
    RawArray array = read_place_in_file(table, scene);
    if (const Value* type = table.find("type")) array.type = as_enum<RawType>(*type, words::raw_type);
    if (is_packed(array.type)) array.components = 4;
    if (const Value* components = table.find("components")) read_components(*components, array);
    read_key(table, "normalized", array.normalized, as_flag);
    read_key(table, "stride", array.stride, as_byte_count);
    array.divisor = per_instance ? 1 : 0;
    if (const Value* divisor = table.find("divisor"))
        array.divisor = static_cast<std::uint32_t>(as_whole(*divisor, array.divisor, UINT32_MAX));
    return array;
}

void read_index_file(const Value& table, const Value* restart, RawData& raw, Description& scene) {
    check_keys(table, keys::indices);
    RawArray& indices = raw.indices.emplace(read_place_in_file(table, scene));
    const Value* type = table.find("type");
    const std::size_t width = type != nullptr ? as_word(*type, words::index_type) : 2;
    indices.type = std::array{RawType::u8, RawType::u16, RawType::u32}.at(width);
    if (restart == nullptr) return;
    const std::int64_t given = as_whole(*restart, -1, UINT32_MAX);
    raw.restart = given < 0 ? UINT32_MAX >> (32 - (8 << width)) : static_cast<std::uint32_t>(given);
}

}  // namespace

bool is_raw_attribute(const Value& value) {
    return value.is(Value::Kind::table) || (!value.items.empty() && value.items[0].is(Value::Kind::table));
}

RawData read_raw_data(const Value& draw, Description& scene) {
    RawData raw;
    for (const bool per_instance : {false, true}) {
        const Value* attributes = draw.find(per_instance ? "instance_attributes" : "attributes");
        if (attributes == nullptr) continue;
        for (const Value& member : as_table(*attributes)) {
            if (!is_raw_attribute(member)) continue;
            for (const Value& table : one_or_more(member))
                raw.attributes[&member].push_back(read_array(table, per_instance, scene));
        }
    }
    if (const Value* indices = draw.find("indices"); indices != nullptr && indices->is(Value::Kind::table))
        read_index_file(*indices, draw.find("restart"), raw, scene);
    if (const Value* blocks = draw.find("blocks"))
        for (const Value& table : as_table(*blocks)) {
            check_keys(table, keys::block);
            raw.blocks[table.key] = read_place_in_file(table, scene);
        }
    return raw;
}

}  // namespace gsplay::scene
