// Each bad file gets a short message with its cause, in under 3 GB, and leaves no output.

#include <sys/resource.h>

#include <QtEndian>

#include "command_test.h"
#include "io/zip_file.h"

namespace dcts {
namespace {

constexpr uint64_t kGigabyte = 1 << 30;

class BadFiles : public CommandTest {
 protected:
  using Causes = std::map<std::string, std::string>;

  BadFiles() {
    put("empty", "");
    put("page", "<!doctype html><p>Sign in</p>");
    put("y.npy", Image(3, 64, 64, -0.5F));
  }

  /// Followed by zeros, which take no room on the disk.
  void putLong(const std::string& name, const std::string& start, uint64_t bytes) const {
    fs::resize_file(put(name, start), bytes);
  }

  void putCut(const std::string& name, const fs::path& whole) const {
    const std::string bytes = readFile(whole);
    put(name, bytes.substr(0, bytes.size() * 2 / 3));
  }

  /// The header of a gray picture, and `stored` of its bytes.
  void putPgm(const std::string& name, int side, uint64_t stored) const {
    putLong(name, text("P5\n", side, ' ', side, "\n255\n"), 32 + stored);
  }

  /// One tensor of zeros.
  void putSafetensors(const std::string& name, uint64_t count, uint64_t stored) const {
    const std::string header =
        text(R"({"w":{"dtype":"U8","shape":[)", count, R"(],"data_offsets":[0,)", count, "]}}");
    putLong(name, withLength(header), 8 + header.size() + stored);
  }

  static std::string withLength(const std::string& header) {
    const quint64_le length(header.size());
    return std::string(reinterpret_cast<const char*>(&length), sizeof length) + header;
  }

  void expectRefusals(const std::string& command, const Causes& causes) const {
    for (const auto& [file, cause] : causes) expectRefusal(text(command, ' ', file), 1, cause);
    rusage children{};
    getrusage(RUSAGE_CHILDREN, &children);
    EXPECT_LT(children.ru_maxrss * 1024, 3e9);
  }
};

TEST_F(BadFiles, Pictures) {
  putCut("cut.png", at("face.png"));
  putPgm("wide.pgm", 30'000, 100);
  putPgm("hollow.pgm", 15'000, 100);
  putLong("long.png", readFile(at("face.png")), 20 * kGigabyte);
  putLong("film.jpg", "no picture", 20 * kGigabyte);
  const Causes causes{{"empty", "is empty"},        {"page", "not a picture"},
                      {"cut.png", "cut short"},     {"wide.pgm", "250 megapixels"},
                      {"hollow.pgm", "cut short"},  {"long.png", "limit of 2048 MB"},
                      {"film.jpg", "not a picture"}};
  expectRefusals("degrade --task sr -o out.npz", causes);
}

TEST_F(BadFiles, Measurements) {
  putCut("cut.npy", at("y.npy"));
  putCut("cut.npz", fixture("types.npz"));
  putCut("cut.pt", fixture("tensor.pt"));
  put("nan.npy", Image(3, 64, 64, NAN));
  put("claims.npy", encodeNpy({{3, 100'000, 100'000}, {}}));
  putLong("long.npy", readFile(at("y.npy")), 20 * kGigabyte);
  putSafetensors("bytes.safetensors", 200 << 20, 200 << 20);
  putPgm("large.pgm", 15'000, 225'000'000);
  put("wordy.npz", encodeNpz({{"dcts_version", {{}, {1}}}, {"task", {{}, {}, std::string(9000, 'x')}}}));
  put("objects.npz", packZip({{"y.npy", readFile(fixture("objects.npy"))}}));
  expectRefusals("restore --task sr -o out.png", {{"empty", "is empty"},
                                                  {"page", "not a NumPy array"},
                                                  {"cut.npy", "cut short"},
                                                  {"cut.npz", "cut short"},
                                                  {"cut.pt", "cut short"},
                                                  {"nan.npy", "NaN"},
                                                  {"claims.npy", "limit of 256 MB"},
                                                  {"long.npy", "limit of 256 MB"},
                                                  {"bytes.safetensors", "limit of 256 MB"},
                                                  {"large.pgm", "at most 256×256"},
                                                  {"wordy.npz", "no task"},
                                                  {"objects.npz", "Python objects"}});
}

TEST_F(BadFiles, Kernels) {
  putPgm("large.pgm", 15'000, 225'000'000);
  putLong("long.txt", "1 2 3", 100 << 20);
  put("lines.txt", std::string(30 << 20, '\n') + "1");
  put("commas.txt", std::string(30 << 20, ',') + "1");
  put("nan.txt", "1 nan 1");
  put("negative.txt", "1 -3 1");
  expectRefusals("degrade face.png --task deblur -o out.npz --kernel",
                 {{"empty", "is empty"},
                  {"page", "no table"},
                  {"large.pgm", "no blur kernel"},
                  {"long.txt", "limit of 32 MB"},
                  {"lines.txt", "too many lines"},
                  {"commas.txt", "4096 rows or columns"},
                  {"nan.txt", "NaN"},
                  {"negative.txt", "positive sum"}});
}

TEST_F(BadFiles, Checkpoints) {
  const fs::path bundled = DCTS_RESOURCES "/priors/compact.safetensors";
  putCut("cut.safetensors", bundled);
  putSafetensors("other.safetensors", 20 * kGigabyte, 20 * kGigabyte);
  putSafetensors("unfinished.safetensors", 20 * kGigabyte, 10 * kGigabyte);
  put("nested.safetensors", withLength("{\"w\":" + std::string(50 << 20, '[')));
  std::string weights = readFile(bundled);
  put("nan.safetensors", weights.replace(weights.size() / 2, 100'000, 100'000, '\xff'));
  expectRefusals("restore y.npy --task sr -o out.png --prior",
                 {{"./empty", "is empty"},
                  {"./page", "web page"},
                  {"./face.png", "neither a PyTorch"},
                  {"cut.safetensors", "cut short"},
                  {"other.safetensors", "neither a compact prior"},
                  {"unfinished.safetensors", "cut short"},
                  {"nested.safetensors", "deeply nested"},
                  {"nan.safetensors", "not finite"}});
}

}  // namespace
}  // namespace dcts
