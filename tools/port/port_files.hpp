#pragma once

#include "common/scene/copy.hpp"
#include "tools/inspect/experiment.hpp"

namespace gsplay::inspection {

/// "pipeline.json" for a scene whose draws are ports, with the SPIR-V and the indices that it names. It loads
/// and draws nothing. Throws `Refusal`.
FolderContents port_files_of(const InspectedFrame& subject);

}  // namespace gsplay::inspection
