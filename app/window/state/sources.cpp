#include "app/window/state/sources.hpp"

#include <algorithm>

#include "common/base/letter_case.hpp"
#include "common/scene/planning/supplied_stages.hpp"

namespace gsplay::window {
namespace {

std::string role_of(Stage stage) {
    return stage == Stage::tess_control      ? "tess control"
           : stage == Stage::tess_evaluation ? "tess evaluation"
                                             : std::string(name_of(stage));
}

bool has_tab(const std::vector<SourceTab>& tabs, const std::filesystem::path& file) {
    return std::ranges::count(tabs, file, &SourceTab::file) > 0;
}

std::vector<const ShaderSource*> shaders_of(const Draw& draw) {
    std::vector<const ShaderSource*> shaders;
    for (const Bindings* bindings : {&draw.bindings, &draw.vulkan_bindings()})
        for (const ShaderSource& shader : bindings->program->source.shaders)
            if (shader.spirv.empty()) shaders.push_back(&shader);
    return shaders;
}

}  // namespace

void Sources::take_up(const SceneRequest& request, std::shared_ptr<const Plan> plan) {
    const bool is_new = request.ref.files != ref_.files;
    const bool had_plan = plan_ != nullptr;
    ref_ = request.ref;
    plan_ = std::move(plan);
    awaits_copy_ = false;
    keys_.clear();
    supplied_.clear();
    named_ = plan_ ? FileSet() : files_named_by(ref_, request.options);
    for (auto& [path, file] : files_) file.refresh();
    if (is_new) {
        own_.clear();
        shown_.clear();
    }
    list_programs();
    if (plan_ && (is_new || !had_plan || draw_ >= plan_->draws.size())) {
        const auto with_stage = std::ranges::find_if(programs_, [this](std::size_t draw) {
            return plan_->draws[draw].bindings.program->interface.geometry.has_value();
        });
        draw_ = with_stage != programs_.end() ? *with_stage : programs_.empty() ? 0 : programs_.front();
        if (!has_tab(tabs_of(draw_), shown_)) draw_ = draw_with(shown_).value_or(draw_);
    }
}

void Sources::follow(const LiveScene& scene) {
    take_up(scene.request(), scene.good().plan);
    const std::filesystem::path was_shown = shown_;
    choose_draw(draw_);
    // A file that a broken save has just named is in no plan, and is the one to mend.
    if (was_shown.empty() || (plan_ && !scene.diagnostics().failed())) return;
    add_tab(tabs_, was_shown, "file");
    shown_ = was_shown;
}

void Sources::move_to_copy(const SceneRequest& copy, const Location& where) {
    for (SourceFile* file : edited()) file->discard();
    take_up(copy, nullptr);
    choose_draw(draw_);
    show(where);
    awaits_copy_ = true;
}

std::optional<std::size_t> Sources::draw_with(const std::filesystem::path& file) {
    if (file.empty()) return std::nullopt;
    const auto found =
        std::ranges::find_if(programs_, [&](std::size_t draw) { return has_tab(tabs_of(draw), file); });
    return found != programs_.end() ? std::optional(*found) : std::nullopt;
}

void Sources::list_programs() {
    programs_.clear();
    std::set<const Program*> seen;
    std::set<std::vector<std::filesystem::path>> listed;
    for (std::size_t draw = 0; plan_ && draw < plan_->draws.size(); ++draw) {
        if (plan_->draws[draw].built_in ||
            !seen.insert(plan_->draws[draw].vulkan_bindings().program.get()).second)
            continue;
        std::vector<std::filesystem::path> files;
        for (const ShaderSource* shader : shaders_of(plan_->draws[draw])) files.push_back(shader->file);
        if (listed.insert(std::move(files)).second) programs_.push_back(draw);
    }
}

void Sources::add_tab(std::vector<SourceTab>& tabs, const std::filesystem::path& file, std::string role) {
    if (!has_tab(tabs, key(file))) tabs.push_back({key(file), std::move(role)});
    own_.insert(key(file));
}

std::vector<SourceTab> Sources::tabs_of(std::size_t draw) {
    std::vector<SourceTab> tabs;
    if (ref_.kind == SceneRef::Kind::shader_test) add_tab(tabs, ref_.files.front(), "test");
    if (plan_ && draw < plan_->draws.size()) {
        const Draw& chosen = plan_->draws[draw];
        const std::vector<const ShaderSource*> shaders = shaders_of(chosen);
        for (const ShaderSource* shader : shaders) {
            const bool is_port = std::ranges::count(chosen.bindings.program->source.shaders, *shader) == 0;
            add_tab(tabs, shader->file, (is_port ? "port's " : "") + role_of(shader->stage));
            if (planning::is_supplied(*shader))
                supplied_.try_emplace(key(shader->file), shader->file, shader->text,
                                      "gsplay supplies this stage, and it has no file");
        }
        for (const ShaderSource* shader : shaders)
            for (const ShaderSource::Inclusion& inclusion : shader->inclusions)
                add_tab(tabs, inclusion.file, "include");
    }
    std::multimap<Stage, std::filesystem::path> by_stage;
    for (const std::filesystem::path& file : named_)
        if (std::error_code missing;
            std::filesystem::is_regular_file(file, missing) && lower_case_extension(file) != ".spv")
            if (const std::optional<Stage> stage = stage_of(file)) by_stage.emplace(*stage, file);
    for (const auto& [stage, file] : by_stage) add_tab(tabs, file, role_of(stage));
    for (const std::filesystem::path& file : ref_.files)
        add_tab(tabs, file, ref_.kind == SceneRef::Kind::scene_file ? "scene" : "file");
    return tabs;
}

void Sources::choose_draw(std::size_t draw) {
    draw_ = draw;
    tabs_ = tabs_of(draw);
    for (const SourceFile* file : edited()) add_tab(tabs_, file->path(), "not saved");
    if (has_tab(tabs_, shown_) || tabs_.empty()) return;
    shown_ = tabs_.front().file;
    for (const char* role : {"fragment", "geometry"})
        if (const auto tab = std::ranges::find(tabs_, role, &SourceTab::role); tab != tabs_.end())
            shown_ = tab->file;
    line = 1;
}

void Sources::show(const Location& where) {
    if (where.file.empty()) return;
    const std::filesystem::path file = key(where.file);
    if (!has_tab(tabs_, file)) {
        if (awaits_copy_) return;
        if (const std::optional<std::size_t> other = draw_with(file)) choose_draw(*other);
        add_tab(tabs_, file, "file");
    }
    if (file != shown_ || where.line > 0) line = std::max(where.line, 1);
    shown_ = file;
    wanted_line = where.line > 0 ? std::optional(where.line) : std::nullopt;
}

SourceFile* Sources::shown() {
    return shown_.empty() ? nullptr : &open(shown_);
}

const std::filesystem::path& Sources::key(const std::filesystem::path& file) {
    const auto [entry, is_new] = keys_.try_emplace(file);
    if (is_new && !file.empty()) entry->second = real_path(file);
    return entry->second;
}

SourceFile& Sources::open(const std::filesystem::path& file) {
    const std::filesystem::path& path = key(file);
    if (const auto supplied = supplied_.find(path); supplied != supplied_.end()) return supplied->second;
    return files_.try_emplace(path, path, is_example() ? "" : path.parent_path()).first->second;
}

bool Sources::is_edited(const SourceTab& tab) const {
    const auto file = files_.find(tab.file);
    return file != files_.end() && file->second.edited();
}

std::vector<SourceFile*> Sources::edited() {
    std::vector<SourceFile*> found;
    for (auto& [path, file] : files_)
        if (own_.contains(path) && file.edited()) found.push_back(&file);
    return found;
}

std::vector<std::filesystem::path> Sources::drafts() const {
    std::vector<std::filesystem::path> found;
    for (const auto& [path, file] : files_)
        if (!file.draft().empty()) found.push_back(file.draft());
    return found;
}

}  // namespace gsplay::window
