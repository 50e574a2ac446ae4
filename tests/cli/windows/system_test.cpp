// Windows' own ways with processes, open files and paths.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <fstream>
#include <mutex>
#include <thread>

#include "app/system/desktop.hpp"
#include "app/system/process.hpp"
#include "app/window/state/file_watch.hpp"
#include "common/base/files.hpp"
#include "system/windows/win32.hpp"
#include "tests/support/command_scenes.hpp"
// It needs windows.h.
#include <tlhelp32.h>

namespace gsplay::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

template <typename Condition>
bool soon(const Condition& holds) {
    for (int tries = 0; tries < 3000 && !holds(); ++tries) std::this_thread::sleep_for(20ms);
    return holds();
}

/// Waits until a process has so many.
std::vector<int> workers_of(Process& parent, std::size_t count) {
    std::vector<int> pids;
    soon([&] {
        pids.clear();
        const win32::Owned all = win32::owned(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0));
        PROCESSENTRY32W entry{};
        entry.dwSize = sizeof entry;
        for (BOOL more = Process32FirstW(all.get(), &entry); more; more = Process32NextW(all.get(), &entry))
            if (static_cast<int>(entry.th32ParentProcessID) == parent.pid() &&
                entry.szExeFile == gsplay_program().filename())
                pids.push_back(static_cast<int>(entry.th32ProcessID));
        return pids.size() >= count || !parent.running();
    });
    return pids;
}

win32::Owned hold(const fs::path& file, DWORD access, DWORD shared) {
    return win32::owned(CreateFileW(file.c_str(), access, shared, nullptr, OPEN_EXISTING, 0, nullptr));
}

void write_through(const win32::Owned& file, std::string_view text) {
    DWORD written = 0;
    SetFilePointer(file.get(), 0, nullptr, FILE_BEGIN);
    SetEndOfFile(file.get());
    ASSERT_TRUE(WriteFile(file.get(), text.data(), text.size(), &written, nullptr));
}

TEST(WindowsWorkers, EndWithTheirParentHoweverItIsStopped) {
    for (const int stop : {SIGINT, SIGTERM}) {
        const SceneFolder folder;
        Process batch({gsplay_program(), "compare", "--software", "-j2", "-o", "out",
                       folder.slow_scene("a.toml"), folder.slow_scene("b.toml")},
                      folder.launch());
        const std::vector<int> workers = workers_of(batch, 2);
        ASSERT_EQ(workers.size(), 2U);
        batch.signal(stop);
        EXPECT_EQ(batch.wait().exit_code, stop == SIGINT ? static_cast<int>(STATUS_CONTROL_C_EXIT) : 137);
        EXPECT_TRUE(soon([&] { return std::ranges::none_of(workers, process_is_alive); }));
        EXPECT_THAT(folder.files_in("out"), testing::IsEmpty());
    }
}

TEST(WindowsWorkers, OneThatDiesCostsOnlyItsScene) {
    const SceneFolder folder;
    Process batch({gsplay_program(), "compare", "--software", "--json", "-j1", folder.slow_scene("slow.toml"),
                   folder.scene("a.toml")},
                  folder.launch());
    kill_process(workers_of(batch, 1).at(0));
    const Finished result = batch.wait();
    EXPECT_THAT(verdicts_of(result), ElementsAre("error", "identical"));
    EXPECT_THAT(diagnostic_ids(scenes_of(result)[0]), ElementsAre("crashed"));
}

TEST(WindowsArguments, ArriveAsTheyWereGiven) {
    for (const char* word : {R"(a "b" c)", R"(C:\my folder\)", R"(\\"\)", "%PATH% & é 😀"})
        EXPECT_THAT(run_gsplay({word, "next"}).err, HasSubstr(std::string("no command '") + word + "'\n"));
}

TEST(WindowsArguments, ThatAScriptWouldActOnNeverReachIt) {
    const Scratch folder;
    const std::string script = folder.write("my editor.cmd", "@echo %1>\"%~dp0said\"\r\n").string();
    EXPECT_FALSE(system::start_detached({script, "%PATH%"}));
    EXPECT_FALSE(system::start_detached({script, "a\" & b"}));
    EXPECT_FALSE(system::start_detached({"no-such-editor"}));
    ASSERT_TRUE(system::start_detached({script, "a & b.frag:3"}));
    EXPECT_TRUE(soon([&] { return contents(folder / "said") == "\"a & b.frag:3\"\r\n"; }))
        << contents(folder / "said");
}

TEST(WindowsPaths, MayBePatternsAndEndInABackslashAndBeLong) {
    const SceneFolder folder;
    folder.scene("all/a.toml");
    folder.scene("all/b.toml");
    // A quoted pattern is left as it is, so these go through cmd.
    folder.write("run.cmd", "@%1 compare --software -o both all\\*.toml\r\n");
    const Finished listed =
        run_program({"cmd.exe", "/c", "call", "run.cmd", gsplay_program()}, folder.launch());
    ASSERT_EQ(listed.exit_code, 0) << listed;
    EXPECT_THAT(folder.files_in("both"), testing::IsSupersetOf({"a-vk.png", "b-vk.png"}));

    const fs::path deep = folder / std::string(150, 'a') / std::string(150, 'b');
    const Finished run = folder.gsplay({"compare", "ALL\\", "--software", "-o", deep.string() + "\\"});
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_THAT(contents(deep / "report.html"), HasSubstr("b-vk.png"));
}

TEST(WindowsCapture, SaysThatItNeedsLinux) {
    const Finished run = SceneFolder().gsplay({"capture", "-o", "frame", "--", "game.exe"});
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.err, HasSubstr("needs Linux"));
}

TEST(WindowsPaths, AnInputIsSparedInAnyLetterCaseAndAHiddenFileUnderItsShortName) {
    const SceneFolder folder;
    folder.scene("a.toml", "textures.t = 'é.png'");
    folder.write("é.png", "a texture");
    EXPECT_THAT(folder.gsplay({"shot", "a.toml", "--software", "-o", "É.PNG"}).err, HasSubstr("is an input"));

    const fs::path hidden = folder.write(".secrets/key.glsl", "secret").parent_path();
    const fs::path alias = win32::text_from(
        [&](wchar_t* text, DWORD size) { return GetShortPathNameW(hidden.c_str(), text, size); });
    folder.write("b.frag", "#version 330 core\n#include \"" + alias.filename().string() + "/key.glsl\"\n");
    EXPECT_THAT(folder.gsplay({"check", "b.frag", "--software"}).err, HasSubstr("is hidden"));
}

TEST(WindowsFiles, AnOutputThatIsOpenIsReplacedOrElseKeptWithAnError) {
    const SceneFolder folder;
    const fs::path picture = folder.write("out/a.png", "old");
    const std::vector<std::string> shot{"shot", folder.scene("a.toml"), "--software", "-o", "out\\a.png"};
    for (const DWORD shared : {FILE_SHARE_READ, FILE_SHARE_READ | FILE_SHARE_WRITE}) {
        const win32::Owned viewer = hold(picture, GENERIC_READ, shared);
        const Finished refused = folder.gsplay(shot);
        EXPECT_EQ(refused.exit_code, 2);
        EXPECT_THAT(refused.err, HasSubstr("cannot write"));
        EXPECT_EQ(contents(picture), "old");
    }
    {
        const win32::Owned viewer = win32::open_shared(picture, GENERIC_READ);
        EXPECT_EQ(folder.gsplay(shot).exit_code, 0);
    }
    EXPECT_THAT(file_pixel(picture, 0, 0), ElementsAre(0, 255, 0));
    EXPECT_THAT(folder.files_in("out"), ElementsAre("a.png"));
}

TEST(WindowsFiles, StandardOutputAndNulAreWrittenToAtOnce) {
    const SceneFolder folder;
    ASSERT_EQ(folder.gsplay({"shot", folder.scene("a.toml"), "--software", "-o", "a.png"}).exit_code, 0);
    EXPECT_THAT(folder.gsplay({"shot", "a.toml", "--software", "-o", "/dev/stdout"}).out,
                testing::StartsWith(contents(folder / "a.png")));
    EXPECT_EQ(folder.gsplay({"compare", "a.toml", "--software", "--junit", "NUL"}).exit_code, 0);
}

/// A copy of this program stands in for ffmpeg. Its film is the count of the bytes that it was sent.
struct ActsAsFfmpeg : testing::Environment {
    void SetUp() override {
        const std::vector<std::string> words = testing::internal::GetArgvs();
        if (words.front() != "ffmpeg") return;
        _setmode(0, _O_BINARY);
        std::size_t count = 0;
        for (std::array<char, 4096> bytes{}; const int got = _read(0, bytes.data(), bytes.size());) {
            if (got < 0) std::_Exit(1);
            count += got;
        }
        std::ofstream(words.back().substr(std::strlen("file:"))) << count;
        std::_Exit(0);
    }
};
const testing::Environment* const acts_as_ffmpeg = testing::AddGlobalTestEnvironment(new ActsAsFfmpeg);

TEST(WindowsFfmpeg, IsTakenFromPathAndNeverFromTheWorkingFolder) {
    const SceneFolder folder;
    folder.write("my tools/ffmpeg.exe", contents(system::program_file()));
    fs::create_directory(folder / "tëmp");
    const std::vector<std::string> record{gsplay_program().string(),
                                          "record",
                                          "../" + folder.scene("a.toml"),
                                          "--software",
                                          "--api",
                                          "gl",
                                          "--size",
                                          "512x512",
                                          "--frames",
                                          "4",
                                          "-o",
                                          "../a.mp4"};
    Launch launch{{{"PATH", "."}, {"TMP", (folder / "tëmp").string()}}, folder / "my tools"};
    EXPECT_THAT(run_program(record, launch).err, HasSubstr("winget install ffmpeg"));
    launch.environment["PATH"] = (folder / "my tools").string();
    const Finished run = run_program(record, launch);
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_EQ(contents(folder / "a.mp4"), std::to_string(4 * 512 * 512 * 4));
    EXPECT_THAT(folder.files_in("tëmp"), testing::IsEmpty());
}

/// Reads the file whenever the watch tells of a save, as the window does.
class WindowsSaves : public testing::Test {
protected:
    WindowsSaves() { watch_.watch({file}, fs::file_time_type::clock::now() + 1s); }

    bool comes(const std::string& text) {
        return soon([&] {
            const std::scoped_lock lock(mutex_);
            return read_ == text;
        });
    }

    Scratch folder;
    const fs::path file = folder.write("é 色/a.frag", "first");

private:
    std::mutex mutex_;
    std::string read_;
    window::FileWatch watch_{[this] {
        const std::scoped_lock lock(mutex_);
        read_ = text_or_nothing(file, 100);
    }};
};

TEST_F(WindowsSaves, InPlaceComeWhileTheEditorHoldsTheFile) {
    const win32::Owned editor = hold(file, GENERIC_READ | GENERIC_WRITE | DELETE, FILE_SHARE_READ);
    for (const char* text : {"again", "third", "and a longer one"}) {
        write_through(editor, text);
        EXPECT_TRUE(comes(text));
    }
}

TEST_F(WindowsSaves, UnderALockComeWhenItEnds) {
    win32::Owned editor = hold(file, GENERIC_WRITE, 0);
    write_through(editor, "locked");
    std::this_thread::sleep_for(1500ms);
    editor.reset();
    EXPECT_TRUE(comes("locked"));
}

/// Visual Studio writes a new file, renames the old one away and the new one into its place, and removes the
/// old.
TEST_F(WindowsSaves, ByRenamingCome) {
    for (const char* text : {"again", "third"}) {
        const fs::path fresh = folder.write("é 色/x1y2.abc~", text);
        fs::rename(file, folder / "é 色/a.frag~RF1.TMP");
        fs::rename(fresh, file);
        fs::remove(folder / "é 色/a.frag~RF1.TMP");
        EXPECT_TRUE(comes(text));
    }
}

}  // namespace
}  // namespace gsplay::test
