// The JSON that describes a network: diffusers' config.json, and a compact prior's metadata.

#include "engine/priors/compact_net.h"
#include "engine/priors/diffusers_unet.h"
#include "fuzz.h"

void dcts::fuzz(std::string_view bytes) {
  mayRefuse([&] { CompactShape::of({{}, {{"dcts.compact", std::string(bytes)}}}); });
  const DiffusersShape shape = DiffusersShape::of(DiffusersConfig(asFile(bytes)));
  require(
      shape.attentionDown.size() == shape.widths.size() && shape.attentionUp.size() == shape.widths.size(),
      "Each level is described.");
}
