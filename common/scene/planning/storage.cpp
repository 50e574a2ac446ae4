#include "common/scene/planning/storage.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/limits.hpp"
#include "common/base/spelling.hpp"
#include "common/plan/frame.hpp"
#include "common/plan/primitives.hpp"
#include "common/scene/file/vocabulary.hpp"
#include "common/scene/planning/vertices.hpp"

namespace gsplay::planning {
namespace {

using scene::Value;

/// Lays attributes out as one block's array. A record is the words that one value of each becomes.
class BlockFiller {
public:
    BlockFiller(PlanBuilder& builder, const DrawItem& item, const KnownProgram& original, const Draw& draw,
                const std::vector<BufferLayout>& buffers, const StorageBlock& block, const Value& names)
        : builder_(builder), item_(item), block_(block), names_(names) {
        const std::span<const Value> list = one_or_more(names);
        one_each_ =
            list.size() == block.members.size() && (list.size() > 1 || block.members[0].offsets.size() > 1);
        for (std::size_t i = 0; i < list.size(); ++i) {
            const ValueType& member = block.members[one_each_ ? i : 0].type;
            sources_.push_back(list[i].text == "@indices" || list[i].text == "@primitives"
                                   ? indices_of(draw, list[i])
                                   : attribute_for(list[i], member, original, buffers));
        }
    }

    StorageBinding fill() {
        StorageBinding result{block_.name, block_.set, block_.binding, nullptr, sources_[0].feedback};
        const std::vector<std::uint32_t> blank = lay_out_record();
        result.stride = static_cast<std::uint32_t>(blank.size());
        std::size_t records = SIZE_MAX;
        std::string key = "storage";
        const void* address = &block_;
        append_bytes(key, &address);
        for (std::size_t i = 0; i < sources_.size(); ++i) {
            const AttributeBinding& source = sources_[i];
            if (source.feedback != result.feedback)
                refuse("conflicting-keys", names_.where(),
                       "one block cannot hold both captured vertices and indices");
            records = std::min(records, source.feedback ? builder_.plan.buffers[*source.feedback].capacity
                                                        : (source.words->size() - source.offset) /
                                                              std::max(source.stride, source.type.words()));
            address = source.words.get();
            append_bytes(key, &address);
            append_bytes(key, &source.offset);
            append_bytes(key, &source.type);
            result.note += (i > 0 ? ", " : "") + source.note;
            if (source.feedback) add_moves(i, result.moves);
        }
        const std::size_t words =
            std::max(records * blank.size(), std::size_t{block_.length} * block_.stride);
        if (words == 0)
            refuse("no-vertices", names_.where(), fmt::format("there is no data for '{}'", block_.name));
        if (words > limits::feedback_bytes / sizeof(std::uint32_t))
            refuse("past-limit", names_.where(),
                   fmt::format("'{}' takes more than the limit of {} bytes", block_.name,
                               limits::feedback_bytes));
        Words& known = builder_.packed_lists[key].second;
        if (!known) known = packed(blank, records, words);
        result.words = known;
        return result;
    }

private:
    /// An element takes as many indices as it has components.
    [[nodiscard]] AttributeBinding indices_of(const Draw& draw, const Value& name) const {
        Words indices = draw.indices;
        if (name.text == "@primitives" && primitives_of(item_.entry, draw) > 0) {
            // The builder keeps it, since a filled block is known again by the address of its source.
            Words& list =
                builder_.packed_lists[fmt::format("primitives {}", builder_.plan.draws.size())].second;
            indices = list =
                list ? list : std::make_shared<const std::vector<std::uint32_t>>(list_indices(draw));
        }
        if (!indices) refuse("no-indices", name.where(), fmt::format("{} has no indices", draw.name));
        int count = 0;
        for (const StorageBlock::Member& member : block_.members) {
            count += member.type.components();
            if (is_real(member.type.scalar) || one_or_more(names_).size() > 1)
                refuse("wrong-shape", name.where(),
                       fmt::format("the indices need a block of integers to themselves, and '{}' is not one",
                                   block_.name));
        }
        return {.name = name.text,
                .type = {Scalar::unsigned_integer, count},
                .words = indices,
                .stride = count,
                .note = "the indices"};
    }

    AttributeBinding attribute_for(const Value& name, const ValueType& member, const KnownProgram& original,
                                   const std::vector<BufferLayout>& buffers) {
        const auto input = std::ranges::find(original.inputs(), name.text, &Varying::name);
        const bool is_input = input != original.inputs().end();
        const Value* given = nullptr;
        for (const auto* attributes : {&item_.entry.attributes, &item_.entry.instance_attributes})
            for (const Value* attribute : *attributes)
                if (attribute->key == name.text) builder_.used.insert(given = attribute);
        const bool is_raw = item_.entry.raw.attributes.contains(given);
        const bool is_list = given != nullptr && given->is(Value::Kind::list) && !is_raw &&
                             !given->items[0].is(Value::Kind::text);

        // All the components that the data has, as numbers of the member's kind.
        Varying wanted{name.text, {member.scalar, is_list && !given->items[0].is(Value::Kind::list) ? 1 : 4}};
        const ValueType& shape = is_input ? input->type : member;
        if (is_raw && !item_.entry.raw.attributes.at(given)[0].components) wanted.type.rows = shape.rows;
        if (shape.columns > 1) wanted.type = {shape.scalar, shape.rows, shape.columns};
        // An array of `uint` is how a shader reads the bits of any vertex buffer.
        if (member == ValueType{Scalar::unsigned_integer} && !one_each_ && wanted.type.rows > 1)
            wanted.type.scalar = is_input                 ? input->type.scalar
                                 : item_.mesh && !is_list ? Scalar::real
                                                          : member.scalar;

        const std::optional<Stream> stream =
            is_input ? original.streams[input - original.inputs().begin()] : stream_named(name.text);
        if (std::optional<AttributeBinding> fed = feed_input(builder_, item_, {wanted, {}, stream}, buffers))
            return *fed;
        refuse("unknown-name", name.where(),
               fmt::format("{} has no attribute '{}'", item_.entry.name, name.text),
               suggestion(name.text, attribute_names(item_, buffers), "attributes"));
    }

    /// Fills `places_`, and returns a record with the values of the components that no source gives.
    std::vector<std::uint32_t> lay_out_record() {
        std::vector<std::uint32_t> blank(block_.stride);
        std::vector<std::uint32_t> all;
        for (const StorageBlock::Member& member : block_.members) {
            all.insert(all.end(), member.offsets.begin(), member.offsets.end());
            const std::vector<std::uint32_t> unfed = to_words(member.type.scalar, unfed_values(member.type));
            for (std::size_t i = 0; i < unfed.size(); ++i) blank.at(member.offsets[i]) = unfed[i];
        }
        std::size_t given = 0;
        for (const AttributeBinding& source : sources_) given += source.type.components();
        if (!one_each_ && all.size() != 1 && all.size() != given)
            refuse(
                "wrong-shape", names_.where(),
                fmt::format(
                    "an element of '{}' has {} members with {} components, and a vertex of this data has {}",
                    block_.name, block_.members.size(), all.size(), given),
                "List one attribute for each member.");
        if (!one_each_ && all.size() == 1) {
            blank.resize(given * block_.stride);
            while (all.size() < given) all.push_back(all.back() + block_.stride);
        }
        for (auto next = all.begin(); const AttributeBinding& source : sources_) {
            const int size =
                one_each_ ? block_.members[places_.size()].type.components() : source.type.components();
            places_.emplace_back(next, next + std::min(size, source.type.components()));
            next += size;
        }
        return blank;
    }

    void add_moves(std::size_t source, std::vector<StorageBinding::Move>& moves) const {
        auto from = static_cast<std::uint32_t>(sources_[source].offset);
        for (const std::uint32_t to : places_[source]) {
            if (!moves.empty() && moves.back().from + moves.back().words == from &&
                moves.back().to + moves.back().words == to)
                ++moves.back().words;
            else
                moves.push_back({from, to});
            ++from;
        }
    }

    [[nodiscard]] Words packed(const std::vector<std::uint32_t>& blank, std::size_t records,
                               std::size_t size) const {
        std::vector<std::uint32_t> words(size);
        for (std::size_t record = 0; record < records; ++record) {
            std::uint32_t* const start = &words[record * blank.size()];
            std::ranges::copy(blank, start);
            for (std::size_t i = 0; i < sources_.size() && sources_[i].words; ++i)
                for (std::size_t word = sources_[i].offset + record * sources_[i].stride;
                     const std::uint32_t place : places_[i])
                    start[place] = (*sources_[i].words)[word++];
        }
        return std::make_shared<const std::vector<std::uint32_t>>(std::move(words));
    }

    PlanBuilder& builder_;
    const DrawItem& item_;
    const StorageBlock& block_;
    const Value& names_;
    bool one_each_ = false;  ///< Each source feeds one member. Otherwise their components follow each other.
    std::vector<AttributeBinding> sources_;
    std::vector<std::vector<std::uint32_t>>
        places_;  ///< For each source, where its components go in a record.
};

/// Zeros for a compute shader to write to: so many elements for each primitive of each instance.
StorageBinding room_in(const StorageBlock& block, const Value& elements, const scene::DrawEntry& entry,
                       const Draw& draw) {
    const double words = static_cast<double>(as_count(elements, 1, limits::vertices)) *
                         static_cast<double>(primitives_of(entry, draw)) * draw.instances * block.stride;
    if (words * sizeof(std::uint32_t) > limits::feedback_bytes)
        refuse("past-limit", elements.where(),
               fmt::format("'{}' takes more than the limit of {} bytes", block.name, limits::feedback_bytes));
    return {.name = block.name,
            .set = block.set,
            .binding = block.binding,
            .words = std::make_shared<const std::vector<std::uint32_t>>(
                std::max<std::size_t>(static_cast<std::size_t>(words), block.stride)),
            .note = "room for the compute shader"};
}

/// SPIR-V may have lost its names, and a lone block then takes any.
bool names_block(const std::string& name, const StorageBlock& block, const std::vector<StorageBlock>& all) {
    const auto shares_binding = [&](const StorageBlock& other) {
        return other.set == block.set && other.binding == block.binding;
    };
    return name == fmt::format("set{}_binding{}", block.set, block.binding) ||
           std::ranges::any_of(
               all, [&](const StorageBlock& other) { return other.name == name && shares_binding(other); }) ||
           (!block.has_name && std::ranges::all_of(all, shares_binding));
}

}  // namespace

std::size_t primitives_of(const scene::DrawEntry& entry, const Draw& draw) {
    if (draw.count_from || draw.topology == Topology::patches)
        refuse("conflicting-keys", entry.where("vk_shaders"),
               "a port cannot go by the primitives of patches or of captured vertices");
    return list_indices(draw).size() / vertices_of(assembled_primitive(draw.topology));
}

std::vector<std::string_view> attribute_names(const DrawItem& item,
                                              const std::vector<BufferLayout>& buffers) {
    std::vector<std::string_view> names;
    for (const auto* attributes : {&item.entry.attributes, &item.entry.instance_attributes})
        for (const Value* attribute : *attributes) names.emplace_back(attribute->key);
    if (item.mesh) names.insert(names.end(), scene::words::stream.begin(), scene::words::stream.end());
    if (item.entry.from)
        for (const BufferLayout::Field& field : buffers[*item.entry.from].fields)
            names.emplace_back(field.name);
    return names;
}

std::vector<StorageBinding> bind_storage(PlanBuilder& builder, const DrawItem& item,
                                         const KnownProgram& original, const KnownProgram& port,
                                         const Draw& draw, const std::vector<BufferLayout>& buffers) {
    const std::vector<StorageBlock>& blocks = port.interface().storage;
    const std::span<const Value> given = item.entry.port_call.storage;
    for (const Value& names : given)
        if (std::ranges::none_of(
                blocks, [&](const StorageBlock& block) { return names_block(names.key, block, blocks); }))
            refuse("unknown-block", names.where(),
                   fmt::format("the port has no storage block '{}'", names.key),
                   suggestion(names.key, names_of(blocks), "storage blocks"));

    std::vector<StorageBinding> bindings;
    for (const StorageBlock& block : blocks) {
        const auto is_bound = [&](const StorageBinding& other) {
            return other.set == block.set && other.binding == block.binding;
        };
        if (!block.read || std::ranges::any_of(bindings, is_bound)) continue;
        const auto names = std::ranges::find_if(
            given, [&](const Value& each) { return names_block(each.key, block, blocks); });
        if (names == given.end())
            refuse("unfed-storage", block.where.line > 0 ? block.where : item.entry.where("vk_shaders"),
                   fmt::format("the storage block '{}' is read, and nothing feeds it", block.name),
                   fmt::format("Give {} vulkan.storage.{} = \"ATTRIBUTE\".", item.entry.name, block.name));
        bindings.push_back(names->is(Value::Kind::number)
                               ? room_in(block, *names, item.entry, draw)
                               : BlockFiller(builder, item, original, draw, buffers, block, *names).fill());
    }
    return bindings;
}

}  // namespace gsplay::planning
