// .npy, .npz and the measurement's archive.

#include "fuzz.h"
#include "io/array_image.h"
#include "jobs/measurement_archive.h"

void dcts::fuzz(std::string_view bytes) {
  if (!isNpy(bytes)) {
    fromArchive(decodeNpz(bytes));
    return;
  }
  const Array array = decodeNpy(bytes);
  // A zip's checksums keep changes from its entries, so the array also stands in for each of those.
  for (const TaskInfo& info : tasks()) {
    const Arrays sound =
        toArchive({withPattern({info.task, {{"factor", 16.0}}}, 0), 0, Image(3, 16, 16), {}});
    for (const auto& entry : sound)
      mayRefuse([&, arrays = sound]() mutable {
        arrays[entry.first] = array;
        fromArchive(arrays);
      });
  }
  const Image image = toImage(array);
  require(decodeNpy(encodeNpy(toArray(image))) == toArray(image), "An array reads back as it was written.");
}
