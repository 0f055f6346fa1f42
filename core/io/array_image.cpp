#include "io/array_image.h"

#include "base/error.h"

namespace dcts {

Image toImage(Array array) {
  if (!array.refusal.empty()) throw Error(array.refusal);
  std::vector<int64_t> shape = array.shape;
  while (shape.size() > 2 && shape.front() == 1) shape.erase(shape.begin());
  if (shape.size() == 3 && shape.back() == 1) shape.pop_back();
  if (shape.size() == 2) shape.insert(shape.begin(), 1);
  const bool channelsFirst = shape.size() == 3 && (shape[0] == 1 || shape[0] == 3);
  const bool channelsLast = shape.size() == 3 && !channelsFirst && shape[2] == 3;
  if (array.values.empty() || (!channelsFirst && !channelsLast)) {
    std::string sides;
    for (const int64_t side : array.shape) sides += text(sides.empty() ? "" : ", ", side);
    throw Error(
        text("The array's shape is (", sides, "), which is not one picture of one or three channels."));
  }

  Image image = channelsLast ? Image(3, int(shape[0]), int(shape[1]))
                             : Image(int(shape[0]), int(shape[1]), int(shape[2]));
  const size_t pixels = array.values.size() / 3;
  if (channelsLast)
    for (size_t i = 0; i < array.values.size(); ++i) image.values[i % 3 * pixels + i / 3] = array.values[i];
  else
    image.values = std::move(array.values);
  if (!image.finite()) throw Error("The array holds NaN or infinite values.");
  return image;
}

Array toArray(const Image& image) {
  return {{image.channels, image.height, image.width}, image.values};
}

}  // namespace dcts
