#pragma once

#include "app/options/options.hpp"

/// One function and one file for each command. `main` reports a `Refusal` or a `MachineError`, and exits 2.
namespace gsplay::commands {

Exit list(const Options& options);
Exit info(const Options& options);
Exit run(const Options& options);
Exit shot(const Options& options);
Exit compare(const Options& options);
Exit diff(const Options& options);
Exit check(const Options& options);
Exit new_scene(const Options& options);
Exit emitted(const Options& options);
Exit trace(const Options& options);
Exit explain(const Options& options);
Exit export_port(const Options& options);
Exit capture_frame(const Options& options);
Exit record(const Options& options);
Exit bench(const Options& options);
Exit manual(const Options& options);
Exit completion(const Options& options);

}  // namespace gsplay::commands
