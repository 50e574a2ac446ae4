#include <gtest/gtest.h>

#include <regex>

#include "tests/support/places.hpp"

namespace gsplay::test {
namespace {

TEST(Manual, LinksToSourceLinesThatHoldTheirWords) {
    const std::string page = contents(source_folder() / "docs/swapchain.md");
    const std::regex link(R"(\[`([^`]+)`\]\(\.\./([^#)]+)#L(\d+)\))");
    int links = 0;
    for (std::sregex_iterator found(page.begin(), page.end(), link), end; found != end; ++found, ++links) {
        const std::string source = contents(source_folder() / found->str(2));
        const std::size_t place = source.find(found->str(1));
        ASSERT_NE(place, std::string::npos) << found->str();
        const auto line = 1 + std::ranges::count(std::string_view(source).substr(0, place), '\n');
        EXPECT_EQ(std::stoi(found->str(3)), line) << found->str();
    }
    EXPECT_GE(links, 10);
}

TEST(Manual, LinksOnlyToFilesThatExist) {
    std::vector<std::filesystem::path> pages{source_folder() / "README.md", source_folder() / "CHANGELOG.md"};
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() / "docs"))
        if (entry.path().extension() == ".md") pages.push_back(entry.path());
    const std::regex link(R"(\]\(([^#):]+)[#)])");
    int links = 0;
    for (const std::filesystem::path& page : pages) {
        const std::string text = contents(page);
        for (std::sregex_iterator found(text.begin(), text.end(), link), end; found != end; ++found, ++links)
            EXPECT_TRUE(exists(page.parent_path() / found->str(1))) << page << ": " << found->str(1);
    }
    EXPECT_GE(links, 100);
}

}  // namespace
}  // namespace gsplay::test
