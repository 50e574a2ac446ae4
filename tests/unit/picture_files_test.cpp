#include "tools/compare/picture_files.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/base/files.hpp"
#include "common/image/animation.hpp"
#include "common/image/png.hpp"
#include "common/image/reading.hpp"
#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::filesystem::path saved_picture(const char* name) {
    return source_folder() / "tests/faults/pictures" / name;
}

FileDifference saved_difference(const char* a, const char* b) {
    return compare_picture_files(saved_picture(a), saved_picture(b), {}, false);
}

std::string cause_of_refusal(const std::string& bytes) {
    try {
        decode_picture(bytes, {});
    } catch (const Refusal& refusal) {
        return refusal.diagnostic.cause;
    }
    return "read";
}

TEST(SavedPictures, ShowWhatTheReferenceShows) {
    EXPECT_EQ(saved_difference("ascii.ppm", "reference.png").verdict, Verdict::identical);
    EXPECT_EQ(saved_difference("10-bit.ppm", "reference.png").verdict, Verdict::close);
    EXPECT_EQ(saved_difference("turned.jpg", "reference.png").verdict, Verdict::close);
    EXPECT_EQ(saved_difference("transparent.png", "reference.png").verdict, Verdict::different);
}

TEST(SavedPictures, ThatCannotBeReadAreRefusedWithTheirCause) {
    EXPECT_THAT(cause_of_refusal(contents(saved_picture("run-length.bmp"))), HasSubstr("run-length"));
    EXPECT_THAT(cause_of_refusal(contents(saved_picture("os2-palette.bmp"))), HasSubstr("OS/2"));
    EXPECT_THAT(cause_of_refusal(contents(saved_picture("16-bit.psd"))), HasSubstr("16-bit"));
    EXPECT_THAT(cause_of_refusal("RIFF....WEBPVP8 "), HasSubstr("WebP"));
    EXPECT_THAT(cause_of_refusal("version https://git-lfs.github.com/spec/v1\n"), HasSubstr("LFS"));
    EXPECT_THAT(cause_of_refusal("P5 1 1 255\naP5 1 1 255\nb"), HasSubstr("several"));
    EXPECT_THAT(cause_of_refusal("P2 1 1 15 16"), HasSubstr("past the largest"));
    EXPECT_THAT(cause_of_refusal(contents(saved_picture("patches.gif")).substr(0, 90)),
                HasSubstr("ends before"));
}

TEST(SavedPictures, InNetpbmTakeTheirOwnLargestValueAsWhite) {
    EXPECT_THAT(decode_picture("P2\r\n# note\r\n3 1\r\n15\r\n0 5 15\r\n", {}).bytes, ElementsAre(0, 85, 255));
    EXPECT_THAT(decode_picture("P5\r\n2 1\r\n255\r\n\n\x20", {}).bytes, ElementsAre(10, 32));
    EXPECT_THAT(decode_picture("P1 3 1 010", {}).bytes, ElementsAre(255, 0, 255));
    EXPECT_THAT(decode_picture("P4 2 2\n\x80\x40", {}).bytes, ElementsAre(0, 255, 255, 0));
}

TEST(SavedPictures, InTgaMayRunFromTheRight) {
    EXPECT_THAT(decode_picture("\0\0\3\0\0\0\0\0\0\0\0\0\2\0\1\0\x08\x10\1\2"s, {}).bytes, ElementsAre(2, 1));
}

TEST(SavedPictures, AreTurnedUprightFromAllEightOrientations) {
    // Each is how a camera stores the two rows 1 2 3 and 4 5 6.
    const std::vector<std::vector<std::uint8_t>> stored{
        {1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1}, {4, 5, 6, 1, 2, 3},
        {1, 4, 2, 5, 3, 6}, {3, 6, 2, 5, 1, 4}, {6, 3, 5, 2, 4, 1}, {4, 1, 5, 2, 6, 3}};
    for (char orientation = 1; orientation <= 8; ++orientation) {
        const ImageLayout layout{orientation < 5 ? 3 : 2, orientation < 5 ? 2 : 3, 1};
        std::string file = encode_png(ImageView::top_first(layout, stored[orientation - 1].data()));
        file.insert(33, png_chunk("eXIf", "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + orientation +
                                              std::string(7, 0)));
        const Image picture = decode_picture(file, {});
        EXPECT_EQ(picture.width, 3);
        EXPECT_THAT(picture.bytes, ElementsAre(1, 2, 3, 4, 5, 6)) << int{orientation};
    }
}

TEST(SavedPictures, AreTurnedUprightThoughACommentComesFirst) {
    const std::string photo = contents(saved_picture("turned.jpg"));
    EXPECT_EQ(decode_picture(std::string(photo).insert(2, "\xff\xfe\0\4hi"s), {}), decode_picture(photo, {}));
}

TEST(PictureFiles, OfMoreThanEightBitsAreHeldToTheirOwnStep) {
    const Scratch folder;
    const auto verdict = [&](const std::string& a, const std::string& b, Tolerance tolerance = {}) {
        return compare_picture_files(folder.write("a", a), folder.write("b", b), tolerance, false).verdict;
    };
    EXPECT_EQ(verdict("P5 1 1 1023\n\0\0"s, "P5 1 1 1023\n\1\0"s), Verdict::different);
    EXPECT_EQ(verdict("P2 1 1 65535 0", "P2 1 1 65535 2"), Verdict::different);
    EXPECT_EQ(verdict("P2 1 1 65535 0", "P2 1 1 65535 1"), Verdict::close);
    EXPECT_EQ(verdict("P2 1 1 65535 0", "P2 1 1 65535 256", {.max_delta = 1}), Verdict::close);
    EXPECT_EQ(verdict("P2 1 1 255 0", "P2 1 1 65535 100"), Verdict::close);
}

TEST(Animations, AreComparedFrameByFrameHoweverTheyAreStored) {
    EXPECT_EQ(saved_difference("whole-frames.gif", "patches.gif").verdict, Verdict::identical);
    EXPECT_EQ(saved_difference("whole-frames.gif", "patches.png").verdict, Verdict::identical);
    for (const auto& [a, b] :
         {std::pair{"patches.gif", "other-ending.gif"}, {"patches.png", "other-ending.png"}}) {
        const FileDifference found = saved_difference(a, b);
        EXPECT_EQ(found.verdict, Verdict::different);
        EXPECT_EQ(found.pixels.differing, 1U);
        EXPECT_THAT(found.reason, HasSubstr("frame 2"));
    }
    EXPECT_EQ(saved_difference("patches.gif", "slower.gif").verdict, Verdict::different);

    const Scratch folder;
    write_file(folder / "first.png", encode_png(read_picture(saved_picture("patches.gif")).view()));
    const FileDifference still =
        compare_picture_files(folder / "first.png", saved_picture("patches.gif"), {}, false);
    EXPECT_EQ(still.verdict, Verdict::different);
    EXPECT_EQ(still.pixels.differing, 0U);
}

TEST(Animations, UndoOrClearAPatchAfterItsFrame) {
    const std::string file = contents(saved_picture("disposals.gif"));
    Animation animation = decode_animation(file, {}).value();
    const auto next_pixels = [&] {
        Image frame = animation.next();
        return std::vector<int>{frame.row(1)[8], frame.row(1)[10], frame.row(2)[1], frame.row(2)[3]};
    };
    EXPECT_THAT(next_pixels(), ElementsAre(255, 0, 0, 255));
    EXPECT_THAT(next_pixels(), ElementsAre(0, 255, 0, 255));
    EXPECT_THAT(next_pixels(), ElementsAre(255, 0, 255, 255));
    EXPECT_THAT(next_pixels(), ElementsAre(255, 0, 0, 0));
}

}  // namespace
}  // namespace gsplay::test
