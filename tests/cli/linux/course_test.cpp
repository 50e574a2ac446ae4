// The course with a script that runs gsplay, and with a folder name that Windows forbids.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/command_scenes.hpp"

namespace gsplay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(Course, ThePagesAndPicturesAreCurrent) {
    const Finished checked =
        run_program({source_folder() / "docs/gallery/make", "--check", gsplay_program()});
    EXPECT_EQ(checked.exit_code, 0) << checked;
}

TEST(Against, MarksEveryAnswerOfAClassWhateverTheOthersDo) {
    const SceneFolder folder;
    const auto answer = [&](const std::string& name, const std::string& colour,
                            const std::string& more = "") {
        folder.write("class/" + name + "/a.vert",
                     "#version 330 core\nvoid main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, "
                     "0, 1); }");
        folder.write("class/" + name + "/a.frag",
                     "#version 330 core\nout vec4 c;\nvoid main() { c = " + colour + "; }");
        folder.write("class/" + name + "/scene.toml",
                     "size = [8, 8]\n[[draw]]\nshaders = ['a.vert', 'a.frag']\ncount = 3\n" + more);
    };
    answer("<b>ann & co", "vec4(0, 1, 0, 1)");
    answer("bo", "oops");
    answer("cy", "vec4(1, 0, 0, 1)", "[compare]\nmax_delta = 255\n");
    answer("di", "vec4(0, 0.5, 0, 0.5) * 2.0");
    folder.write("class/ed/notes.txt", "");
    const Finished marked = folder.gsplay(
        {"compare", "class", "--against", "class/di", "--json", "--out", "marks", "--junit", "marks.xml"});
    EXPECT_EQ(marked.exit_code, 2) << marked;
    const std::vector<std::string> verdicts = verdicts_of(marked);
    EXPECT_THAT(verdicts, ElementsAre("identical", "error", "different", "identical", "error"));
    EXPECT_THAT(marked.err, HasSubstr("class/ed"));
    for (const std::string& report :
         {contents(folder / "marks/report.html"), contents(folder / "marks.xml")}) {
        EXPECT_THAT(report, HasSubstr("&#60;b&#62;ann &#38; co"));
        EXPECT_THAT(report, Not(HasSubstr("<b>ann")));
    }
    EXPECT_THAT(file_pixel(folder / "marks/cy-answer.png", 4, 3), ElementsAre(255, 0, 0));
    EXPECT_THAT(file_pixel(folder / "marks/cy-goal.png", 4, 3), ElementsAre(0, 255, 0));
}

}  // namespace
}  // namespace gsplay::test
