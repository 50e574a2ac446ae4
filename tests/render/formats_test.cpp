#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "common/image/pixels.hpp"
#include "tests/render/small_scene.hpp"
#include "tools/compare/readback.hpp"

namespace gsplay::test {
namespace {

using FormatValue = std::array<double, 4>;

/// A texel's raw bytes in hexadecimal, and what a shader reads from them.
struct FormatCase {
    std::string name;
    std::string bytes;
    FormatValue value;
};

std::vector<FormatCase> format_cases() {
    constexpr double half_grey = 0.21586;  // 128 in sRGB
    std::vector<FormatCase> cases{
        {"srgb8", "ff8000", {1, half_grey, 0, 1}},
        {"srgb8_alpha8", "ff800033", {1, half_grey, 0, 0.2}},
        {"rgb565", "a1fa", {1, 21 / 63.0, 1 / 31.0, 1}},
        {"rgba4", "035f", {5 / 15.0, 1, 0, 0.2}},
        {"rgb5_a1", "85f8", {1, 2 / 31.0, 2 / 31.0, 1}},
        {"rgb10_a2", "ff570540", {1, 341 / 1023.0, 0, 1 / 3.0}},
        {"rgb10_a2ui", "ff570540", {1023, 341, 0, 1}},
        {"r11f_g11f_b10f", "c0032070", {1, 2, 0.5, 1}},
        {"rgb9_e5", "00010181", {1, 0.5, 0.25, 1}},
        {"depth_component16", "3333", {0.2, 0, 0, 1}},
        {"depth_component24", "33333333", {0.2, 0, 0, 1}},
        {"depth_component32f", "0000803e", {0.25, 0, 0, 1}},
        {"depth24_stencil8", "07333333", {0.2, 0, 0, 1}},
        {"depth32f_stencil8", "0000803e07000000", {0.25, 0, 0, 1}},
        // Every texel of these blocks takes the first of its end points.
        {"compressed_red_rgtc1", "3300000000000000", {0.2, 0, 0, 1}},
        {"compressed_signed_red_rgtc1", "8100000000000000", {-1, 0, 0, 1}},
        {"compressed_rg_rgtc2", "3300000000000000ff00000000000000", {0.2, 1, 0, 1}},
        {"compressed_signed_rg_rgtc2", "81000000000000007f00000000000000", {-1, 1, 0, 1}},
        {"compressed_rgb_s3tc_dxt1", "e0ff000000000000", {1, 1, 0, 1}},
        {"compressed_srgb_s3tc_dxt1", "1084000000000000", {0.2307, 0.2232, 0.2307, 1}},
        {"compressed_rgba_s3tc_dxt3", "33333333333333331f00000000000000", {0, 0, 1, 0.2}},
        {"compressed_srgb_alpha_s3tc_dxt3", "33333333333333331000000000000000", {0, 0, 0.2307, 0.2}},
        {"compressed_rgba_s3tc_dxt5", "66000000000000001f00000000000000", {0, 0, 1, 0.4}},
        {"compressed_srgb_alpha_s3tc_dxt5", "66000000000000001000000000000000", {0, 0, 0.2307, 0.4}},
        // Index 3 is transparent where the first end point is the lesser.
        {"compressed_rgba_s3tc_dxt1", "0000ffffffffffff", {0, 0, 0, 0}},
        {"compressed_srgb_alpha_s3tc_dxt1", "0000ffffffffffff", {0, 0, 0, 0}}};
    const std::vector<FormatCase> by_type{{"8", "33ff0066", {0.2, 1, 0, 0.4}},
                                          {"16", "3333ffff00006666", {0.2, 1, 0, 0.4}},
                                          {"8_snorm", "817f0081", {-1, 1, 0, -1}},
                                          {"16_snorm", "0180ff7f00000180", {-1, 1, 0, -1}},
                                          {"16f", "00c0003800440034", {-2, 0.5, 4, 0.25}},
                                          {"32f", "000000c00000003f000080400000803e", {-2, 0.5, 4, 0.25}},
                                          {"8i", "fe7f0380", {-2, 127, 3, -128}},
                                          {"16i", "feff000103000080", {-2, 256, 3, -32768}},
                                          {"32i", "feffffff000001000300000004000000", {-2, 65536, 3, 4}},
                                          {"8ui", "fe020304", {254, 2, 3, 4}},
                                          {"16ui", "feff020003000400", {65534, 2, 3, 4}},
                                          {"32ui", "00000100020000000300000004000000", {65536, 2, 3, 4}}};
    for (const FormatCase& type : by_type)
        for (std::size_t channels = 1; channels <= 4; ++channels) {
            FormatCase& one =
                cases.emplace_back(FormatCase{std::string("rgba", channels) + type.name,
                                              type.bytes.substr(0, type.bytes.size() / 4 * channels),
                                              {0, 0, 0, 1}});
            std::copy_n(type.value.begin(), channels, one.value.begin());
        }
    return cases;
}

Format format_named(std::string_view name) {
    return std::ranges::find(format_table, name, &FormatInfo::name)->format;
}

std::string bytes_from_hex(const std::string& hex) {
    std::string bytes;
    for (std::size_t at = 0; at < hex.size(); at += 2)
        bytes += static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16));
    return bytes;
}

/// Draws a scene whose targets each have one pixel, and expects their values by name on both APIs.
void expect_target_values(const std::string& scene, Files files,
                          const std::map<std::string, FormatValue>& values) {
    for (const std::string prefix : {"", "i", "u"})
        files[prefix + "read.frag"] =
            small::glsl(fmt::format("uniform {0}sampler2D image; out {0}vec4 color; void main() {{ color = "
                                    "texelFetch(image, ivec2(0), 0); }}",
                                    prefix));
    const Pictures pictures = draw(small::small_scene(scene, files));
    const Plan& plan = *pictures.loaded.plan;
    const ComparedImages images = compared_images(plan, {});
    for (const Api api : {Api::gl, Api::vk}) {
        const FrameOutput output = read_output(session(), api, plan, images);
        for (const auto& [name, value] : values) {
            const Image& image =
                output.images.at(std::ranges::find(images, name, &ComparedImage::name) - images.begin());
            for (int channel = 0; channel < image.channels; ++channel)
                EXPECT_NEAR(channels_at(image.view(), {0, 0}).at(channel), value.at(channel), 2e-3)
                    << name << " on " << name_of(api) << ", channel " << channel;
        }
    }
    Diagnostics messages;
    session().collect_validation(messages);
    EXPECT_EQ(to_text(messages), "");
}

std::string prefix_for(Format format) {
    return scalar_of(format) == Scalar::real ? "" : scalar_of(format) == Scalar::integer ? "i" : "u";
}

TEST(Formats, TheTableIsInOrderAndEveryFormatHasACase) {
    std::set<Format> tested;
    for (const FormatCase& each : format_cases()) tested.insert(format_named(each.name));
    EXPECT_EQ(tested.size(), format_table.size());
    for (const FormatInfo& format : format_table) {
        EXPECT_EQ(&info(format.format), &format);
        EXPECT_EQ(format_from_gl(format.gl_internal), format.format);
    }
}

TEST(Formats, RawTexelsAreLoadedAndStoredAsOpenGlLaysThemOut) {
    for (const FormatCase& each : format_cases()) {
        const Format format = format_named(each.name);
        if (is_compressed(format)) continue;
        const std::string bytes = bytes_from_hex(each.bytes);
        const glm::dvec4 value = load_texel(format, reinterpret_cast<const std::uint8_t*>(bytes.data()));
        for (int channel = 0; channel < 4; ++channel)
            EXPECT_NEAR(value[channel], has_stencil(format) && channel == 1 ? 7 : each.value.at(channel),
                        1e-4)
                << each.name;
        std::string stored(texel_bytes(format), 0);
        store_texel(format, value, reinterpret_cast<std::uint8_t*>(stored.data()));
        EXPECT_EQ(stored, bytes) << each.name;
    }
}

TEST(Formats, AShaderReadsEachFromARawFile) {
    std::string scene;
    Files files;
    std::map<std::string, FormatValue> values;
    for (const FormatCase& each : format_cases()) {
        const std::string prefix = prefix_for(format_named(each.name));
        files[each.name] = bytes_from_hex(each.bytes);
        scene += fmt::format("[targets.{}]\nsize = 1\nformat = 'rgba32{}'\n", each.name,
                             prefix.empty()  ? "f"
                             : prefix == "i" ? "i"
                                             : "ui");
        scene += small::box(
            fmt::format("target = '{0}'\ntextures.image = {{ source = '{0}', format = '{0}', size = 1 }}",
                        each.name),
            "'" + prefix + "read.frag'");
        values[each.name] = each.value;
    }
    expect_target_values(scene, files, values);
}

TEST(Formats, ATargetOfEachIsFilledClearedDrawnIntoAndReadBack) {
    std::string scene;
    Files files;
    std::map<std::string, FormatValue> values;
    for (const std::string prefix : {"", "i", "u"})
        files[prefix + "write.frag"] = small::glsl(fmt::format(
            "uniform vec4 paint; out {0}vec4 color; void main() {{ color = {0}vec4(paint); }}", prefix));
    for (const FormatCase& each : format_cases()) {
        const Format format = format_named(each.name);
        if (!is_renderable(format)) continue;
        files[each.name] = bytes_from_hex(each.bytes);
        const std::string color = fmt::format("[{}]", fmt::join(each.value, ", "));
        FormatValue stored = each.value;
        if (is_srgb(format)) stored[1] = 128 / 255.0;
        const auto add = [&](const std::string& name, const std::string& keys) {
            scene += fmt::format("[targets.{}]\nsize = 1\nformat = '{}'\n{}\n", name, each.name, keys);
            values[name] = stored;
        };
        add(each.name, "initial = '" + each.name + "'");
        add("cleared_" + each.name, "clear = " + (is_depth(format) ? fmt::to_string(each.value[0]) : color));
        // A draw of nothing begins the target's frame.
        scene += small::box("target = 'cleared_" + each.name + "'\ndiscard = true");
        add("drawn_" + each.name, "");
        scene += small::box(fmt::format("target = 'drawn_{}'\nuniforms.paint = {}\nuniforms.z = {}",
                                        each.name, color, is_depth(format) ? each.value[0] * 2 - 1 : 0),
                            "'" + prefix_for(format) + "write.frag'");
    }
    expect_target_values(scene, files, values);
}

TEST(Formats, EachIsComparedToItsOwnPrecision) {
    EXPECT_NEAR(threshold_for(Format::rgba4, {}).max_delta, 17, 0.5);
    EXPECT_NEAR(threshold_for(Format::rgb10_a2, {}).max_delta, 0.25, 0.01);
    EXPECT_NEAR(threshold_for(Format::r16, {}).max_delta, 1 / 257.0, 1e-4);
    EXPECT_NEAR(threshold_for(Format::depth16, {}).max_delta, 1 / 257.0, 1e-4);
    EXPECT_EQ(threshold_for(Format::r8, {}).max_delta, 1);
    EXPECT_EQ(threshold_for(Format::r11f_g11f_b10f, {}).rounding, FloatPrecision::packed);
}

}  // namespace
}  // namespace gsplay::test
