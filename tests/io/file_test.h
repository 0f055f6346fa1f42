#pragma once

#include <gtest/gtest.h>

#include <QTemporaryDir>
#include <cmath>

#include "base/atomic_file.h"
#include "io/array_image.h"
#include "io/file.h"
#include "io/qt_types.h"

namespace dcts {

namespace fs = std::filesystem;

inline fs::path fixture(std::string_view name) {
  return fs::path(DCTS_FIXTURES) / name;
}

/// What most of the fixtures show.
inline Image colourRamp() {
  Picture picture{16, 24, {}};
  for (int y = 0; y < 16; ++y)
    for (int x = 0; x < 24; ++x)
      for (const int value : {40 + 6 * x, 60 + 8 * y, 200 - 3 * x - 4 * y}) picture.rgb.push_back(value);
  return toImage(picture);
}

inline testing::AssertionResult mentions(const std::string& message, std::string_view words) {
  if (message.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << message << "\" lacks \"" << words << '"';
}

/// Whether `action` throws an Error that mentions `words`.
template <class Action>
testing::AssertionResult refuses(const Action& action, std::string_view words) {
  try {
    action();
  } catch (const Error& error) {
    return mentions(error.what(), words);
  }
  return testing::AssertionFailure() << "nothing was refused with \"" << words << '"';
}

/// Infinite for different shapes.
inline double largestDifference(const Image& a, const Image& b) {
  if (a.shape() != b.shape() || !a.finite() || !b.finite()) return INFINITY;
  double largest = 0;
  for (size_t i = 0; i < a.values.size(); ++i)
    largest = std::max<double>(largest, std::abs(a.values[i] - b.values[i]));
  return largest;
}

/// Gives each test an empty folder, which also holds the model store and the Hugging Face cache, and no hub.
class FileTest : public testing::Test {
 protected:
  FileTest() {
    qputenv("XDG_DATA_HOME", at("data").c_str());
    qputenv("HF_HUB_CACHE", at("hub").c_str());
    qputenv("HF_HUB_OFFLINE", "1");
    qputenv("HF_HOME", at("hub-home").c_str());
    for (const char* name :
         {"HF_TOKEN", "HF_TOKEN_PATH", "HF_HUB_DISABLE_IMPLICIT_TOKEN", "ALL_PROXY", "all_proxy"})
      qunsetenv(name);
  }

  ~FileTest() override { fs::remove_all(at("")); }  // also the names that Qt cannot spell

  fs::path at(const fs::path& name) const { return toPath(folder_.path()) / name; }

  fs::path put(const fs::path& name, std::string_view bytes) const {
    fs::create_directories(at(name).parent_path());
    writeAtomically(at(name), bytes);
    return at(name);
  }

  fs::path put(const fs::path& name, const Image& image) const {
    return put(name, encodeNpy(toArray(image)));
  }

 private:
  QTemporaryDir folder_;
};

}  // namespace dcts
