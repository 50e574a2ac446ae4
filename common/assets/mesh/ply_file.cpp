#include "common/assets/mesh/ply_file.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <utility>

#include "common/assets/mesh/model_text.hpp"

namespace gsplay {
namespace {

struct PlyType {
    std::string_view name;
    std::string_view sized_name;
    double full_scale;
    std::size_t size;
    double (*read)(const char*, std::endian);
};

template <typename Number>
constexpr PlyType ply_type(std::string_view name, std::string_view sized_name, double full_scale) {
    return {name, sized_name, full_scale, sizeof(Number), [](const char* bytes, std::endian order) {
                return static_cast<double>(binary_number<Number>(bytes, order));
            }};
}

/// Colours that are written as int run to 255, as those of uchar do.
constexpr std::array ply_types{
    ply_type<std::int8_t>("char", "int8", 127),    ply_type<std::uint8_t>("uchar", "uint8", 255),
    ply_type<std::int16_t>("short", "int16", 255), ply_type<std::uint16_t>("ushort", "uint16", 65535),
    ply_type<std::int32_t>("int", "int32", 255),   ply_type<std::uint32_t>("uint", "uint32", 255),
    ply_type<std::int64_t>("long", "int64", 255),  ply_type<std::uint64_t>("ulong", "uint64", 255),
    ply_type<float>("float", "float32", 1),        ply_type<double>("double", "float64", 1)};

class PlyParser {
public:
    PlyParser(std::string_view bytes, const std::filesystem::path& file) : text_(bytes, file) {}

    PlyFile parse() {
        if (!text_.next_line() || text_.keyword() != "ply")
            text_.refuse_line("this is no PLY file: it does not start with 'ply'");
        while (read_header_line()) continue;
        body_ = text_.unread();
        // Where lines end in one byte, a line feed after it belongs to the first number.
        const bool two_bytes = body_.starts_with("\r\n") && text_.line().data()[-1] != '\r';
        body_.remove_prefix(std::min<std::size_t>(two_bytes ? 2 : 1, body_.size()));
        for (std::size_t index = 0; index < columns_.size(); ++index)
            read_rows(ply_.elements[index], columns_[index]);
        return std::move(ply_);
    }

private:
    struct Column {
        const PlyType* length_type = nullptr;  ///< Null where it is no list.
        const PlyType* type = nullptr;
    };

    /// False after the last.
    bool read_header_line() {
        if (!text_.next_line()) refuse_truncated(text_.file(), "its header has no end_header line");
        const std::string keyword = text_.keyword();
        const std::string first = text_.keyword();
        if (keyword == "format") {
            if (first == "binary_little_endian") order_ = std::endian::little;
            if (first == "binary_big_endian") order_ = std::endian::big;
            if (!order_ && first != "ascii")
                text_.refuse_line("the format is neither ascii nor binary of a byte order");
        } else if (keyword == "element") {
            ply_.elements.push_back({first, as_length(text_.number(text_.word()))});
            columns_.emplace_back();
        } else if (keyword == "property") {
            if (columns_.empty()) text_.refuse_line("a property stands before any element");
            Column& column = columns_.back().emplace_back();
            if (first == "list") column.length_type = type_named(text_.keyword());
            column.type = type_named(first == "list" ? text_.keyword() : first);
            ply_.elements.back().properties.push_back({text_.keyword(), column.type->full_scale});
        } else if (first == "texturefile") {
            ply_.pictures.emplace_back(text_.rest_of_line());
        }
        return keyword != "end_header";
    }

    [[nodiscard]] const PlyType* type_named(std::string_view name) const {
        for (const PlyType& type : ply_types)
            if (name == type.name || name == type.sized_name) return &type;
        text_.refuse_line(fmt::format("'{:.40}' is no type of PLY", name));
    }

    [[nodiscard]] std::size_t as_length(double number) const {
        if (!(number >= 0 && number <= UINT32_MAX) || number != std::floor(number))
            text_.refuse_line(fmt::format("{} cannot be a count", number));
        return static_cast<std::size_t>(number);
    }

    void read_rows(PlyElement& element, const std::vector<Column>& columns) {
        for (std::size_t row = 0; row < element.rows && !columns.empty(); ++row) {
            const auto require = [&](bool is_there) {
                if (!is_there)
                    refuse_truncated(text_.file(), fmt::format("it ends in {} {} of {}", element.name,
                                                               row + 1, element.rows));
            };
            const auto take = [&](const PlyType& type) {
                if (!order_) return text_.number(text_.word());
                require(body_.size() >= type.size);
                return type.read(std::exchange(body_, body_.substr(type.size)).data(), *order_);
            };
            if (!order_) {
                do require(text_.next_line());
                while (text_.line().starts_with("comment"));
            }
            auto property = element.properties.begin();
            for (const Column& column : columns) {
                const bool is_list = column.length_type != nullptr;
                for (std::size_t left = is_list ? as_length(take(*column.length_type)) : 1; left > 0; --left)
                    property->values.push_back(take(*column.type));
                if (is_list) property->list_ends.push_back(property->values.size());
                ++property;
            }
        }
    }

    ModelText text_;
    std::optional<std::endian> order_;  ///< None for a text.
    std::string_view body_;
    PlyFile ply_;
    std::vector<std::vector<Column>> columns_;  ///< Of each element.
};

}  // namespace

std::span<const double> PlyProperty::row(std::size_t index) const {
    if (list_ends.empty()) return {&values[index], 1};
    const std::size_t first = index == 0 ? 0 : list_ends[index - 1];
    return std::span(values).subspan(first, list_ends[index] - first);
}

PlyFile parse_ply(std::string_view bytes, const std::filesystem::path& file) {
    return PlyParser(bytes, file).parse();
}

}  // namespace gsplay
