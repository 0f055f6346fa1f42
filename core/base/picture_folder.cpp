#include "base/picture_folder.h"

#include <algorithm>
#include <set>

namespace dcts {

std::vector<std::filesystem::path> picturesIn(const std::vector<std::string>& folders) {
  namespace fs = std::filesystem;
  const std::set<std::string> endings{".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"};
  std::vector<fs::path> files;
  for (const std::string& folder : folders)
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      std::string ending = entry.path().extension();
      for (char& letter : ending) letter = char(std::tolower(static_cast<unsigned char>(letter)));
      if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.') &&
          endings.contains(ending))
        files.push_back(entry.path());
    }
  std::ranges::sort(files, {}, [](const fs::path& file) { return std::pair(file.filename(), file); });
  return files;
}

}  // namespace dcts
