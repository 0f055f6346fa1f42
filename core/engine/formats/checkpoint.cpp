#include "engine/formats/checkpoint.h"

#include "base/error.h"
#include "engine/formats/safetensors.h"
#include "engine/formats/torch_file.h"

namespace dcts {
namespace {

Weights parseByContent(std::istream& in, uint64_t bytes, Reading reading) {
  using namespace std::string_view_literals;
  std::string start(32, '\0');
  in.read(start.data(), std::streamsize(std::min<uint64_t>(bytes, start.size())));
  in.seekg(0);
  if (start.substr(4, 5) == "\0\0\0\0{"sv) return parseSafetensors(in, bytes, reading);
  if (start.starts_with("PK\3\4")) return parseTorchZip(in, bytes, reading);
  if (start[0] == '\x80' && start.find("\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19") != std::string::npos)
    return parseLegacyTorch(in, bytes, reading);
  if (bytes == 0) throw Error("it is empty");
  if (start.starts_with("version https://git-lfs"))
    throw Error("it is a Git LFS pointer, not the weights. Fetch them with git lfs pull");
  if (start.starts_with("<")) throw Error("it is a web page, such as a failed download leaves");
  throw Error("it is neither a PyTorch nor a safetensors file");
}

}  // namespace

Weights readCheckpoint(const std::filesystem::path& file, Reading reading) {
  return readWeightsFile(file, parseByContent, reading);
}

}  // namespace dcts
