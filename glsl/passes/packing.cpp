#include "glsl/passes/packing.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gsplay::glsl {
namespace {

/// More components than any device has between two stages.
constexpr std::uint32_t most_packed_words = 1024;

/// The indices of each scalar of a leaf, column by column.
std::vector<std::vector<std::uint32_t>> scalars_of(const Leaf& leaf) {
    std::vector<std::vector<std::uint32_t>> scalars;
    const ValueType& type = leaf.value;
    for (int i = 0; i < type.components(); ++i) {
        std::vector<std::uint32_t>& indices = scalars.emplace_back(leaf.indices);
        if (type.array_size > 0) indices.push_back(i / type.rows / type.columns);
        if (type.columns > 1) indices.push_back(i / type.rows % type.columns);
        if (type.rows > 1) indices.push_back(i % type.rows);
    }
    return scalars;
}

class VaryingPacker {
public:
    VaryingPacker(Spirv& producer, Spirv* consumer) : producer_(producer), consumer_(consumer) {}

    void add(const Connection& connection) {
        const Slot& output = connection.output;
        const Id written = make_private(producer_, output, output.name);
        if (!connection.input && !connection.captured) return;
        const Id read =
            connection.input ? make_private(*consumer_, *connection.input, connection.input->name) : 0;

        std::vector<spv::Decoration> interpolation;
        if (connection.input && consumer_->entry.model == spv::ExecutionModelFragment)
            interpolation = connection.input->qualifiers;
        std::erase(interpolation, spv::DecorationInvariant);
        for (const Leaf& leaf : output.leaves()) {
            for (const std::vector<std::uint32_t>& indices : scalars_of(leaf)) {
                const Place place = next_place(leaf.value.scalar, interpolation);
                const Id sent = add_scalar(producer_, spv::StorageClassOutput, {written, indices}, 0, place,
                                           interpolation);
                if (output.has(spv::DecorationInvariant)) producer_.decorate(sent, spv::DecorationInvariant);
                packed_[leaf.name].push_back(sent);
                if (connection.input)
                    add_scalar(*consumer_, spv::StorageClassInput, {read, indices},
                               connection.input->vertices, place, interpolation);
            }
        }
    }

    PackedOutputs add_copies() {
        before_outputs_are_taken(producer_, [&](Code& code) {
            for (const Copy& copy : sent_)
                code.store({copy.scalar}, code.load(code.within({copy.whole.variable}, copy.whole.indices)));
        });
        if (consumer_ != nullptr) at_start(*consumer_, [&](Code& code) { receive(code); });
        return std::move(packed_);
    }

private:
    struct Place {
        std::uint32_t location = 0;
        std::uint32_t component = 4;
    };
    struct Part {
        Id variable = 0;
        std::vector<std::uint32_t> indices{};
    };
    struct Copy {
        Id scalar = 0;
        Part whole{};
        std::uint32_t vertices = 0;
    };

    /// Only scalars of one type and interpolation may share a location.
    Place next_place(Scalar scalar, const std::vector<spv::Decoration>& interpolation) {
        Place& free = open_[{scalar, interpolation}];
        if (free.component == 4) free = {locations_++, 0};
        const Place taken = free;
        free.component += scalar == Scalar::real64 ? 2 : 1;
        return taken;
    }

    Id add_scalar(Spirv& module, spv::StorageClass storage, const Part& whole, std::uint32_t vertices,
                  Place place, const std::vector<spv::Decoration>& interpolation) {
        Id type = module.type_in(whole.variable);
        if (vertices > 0) type = module.part_of(type, 0);
        for (const std::uint32_t index : whole.indices) type = module.part_of(type, index);
        const Id scalar =
            module.add_variable(vertices > 0 ? module.array_type(type, vertices) : type, storage,
                                fmt::format("{}{}{}", storage == spv::StorageClassInput ? "in" : "out",
                                            place.location, "xyzw"[place.component]));
        module.decorate(scalar, spv::DecorationLocation, {place.location});
        if (place.component > 0) module.decorate(scalar, spv::DecorationComponent, {place.component});
        for (const spv::Decoration qualifier : interpolation) module.decorate(scalar, qualifier);
        (storage == spv::StorageClassInput ? received_ : sent_).push_back({scalar, whole, vertices});
        return scalar;
    }

    void receive(Code& code) {
        for (const Copy& copy : received_) {
            for (std::uint32_t vertex = 0; vertex < std::max(copy.vertices, 1U); ++vertex) {
                const std::vector<std::uint32_t> start(copy.vertices > 0 ? 1 : 0, vertex);
                const Id value = code.load(code.within({copy.scalar}, start));
                code.store(code.within(code.within({copy.whole.variable}, start), copy.whole.indices), value);
            }
        }
    }

    Spirv& producer_;
    Spirv* consumer_;
    std::map<std::pair<Scalar, std::vector<spv::Decoration>>, Place> open_;
    std::uint32_t locations_ = 0;
    std::vector<Copy> sent_;
    std::vector<Copy> received_;
    PackedOutputs packed_;
};

}  // namespace

PackedOutputs pack_varyings(Spirv& producer, Spirv* consumer, const std::vector<Connection>& connections) {
    std::uint32_t words = 0;
    for (const Connection& each : connections)
        if (each.input || each.captured) words += each.output.vertex_type().words();
    if (words > most_packed_words)
        refuse("past-limit", {},
               fmt::format("its outputs have {} components, and devices pass on about 128", words));

    VaryingPacker packer(producer, consumer);
    for (const Connection& connection : connections) packer.add(connection);
    for (const Connection& connection : connections) {
        producer.remove_variable(connection.output.variable);
        if (connection.input) consumer->remove_variable(connection.input->variable);
    }
    return packer.add_copies();
}

}  // namespace gsplay::glsl
