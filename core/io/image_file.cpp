#include "io/image_file.h"

#include <QColorSpace>
#include <QImageReader>

#include "io/codecs/sample_conversion.h"
#include "io/colour_profile.h"
#include "io/file.h"
#include "io/photo_file.h"

namespace dcts {
namespace {

const QStringList kWrittenSuffixes{"png", "jpg", "jpeg", "tif", "tiff", "webp", "bmp"};

}  // namespace

bool isImageFile(const std::filesystem::path& file) {
  QFile device;
  openForReading(device, file);
  return !formatOf(device).empty();
}

QSize imageSize(const std::filesystem::path& file) {
  QFile device;
  openForReading(device, file);
  QImageReader reader(&device, QByteArray::fromStdString(formatOf(device)));
  reader.setAutoDetectImageFormat(false);
  const QSize stated = reader.size();
  return stated.isValid() ? stated : readPhoto(file).pixels.size();
}

QImage readImage(const std::filesystem::path& file, Qt::GlobalColor backdrop) {
  PhotoFile photo = readPhoto(file);
  QImage image = flattened(toSrgb(std::move(photo.pixels), photo.facts.profile), backdrop);
  image.setColorSpace(QColorSpace::SRgb);
  for (const auto& [key, value] : photo.facts.notes)
    image.setText(QString::fromStdString(key), QString::fromStdString(value));
  return image;
}

std::optional<Image> readFloatTiff(const std::filesystem::path& file) {
  QFile device;
  openForReading(device, file);
  if (formatOf(device) != "tiff") return {};
  QImage floats = decodeTiffFloats(QByteArray::fromStdString(readFile(file)));
  if (floats.isNull()) return {};
  Image image(3, floats.height(), floats.width());
  const std::span<FloatPixel> pixels = getFloatPixels(floats);
  for (size_t i = 0; i < image.values.size(); ++i)
    image.values[i] = pixels[i % pixels.size()][i / pixels.size()];
  if (!image.finite()) throw Error("The TIFF contains NaN or infinite values.");
  return image;
}

QStringList imageSuffixes() {
  return kWrittenSuffixes +
         QString(
             "jpe jfif mpo heic heif hif avif jxl jp2 j2k jpf jpx apng gif pnm ppm pgm pbm "
             "dng arw cr2 cr3 crw mrw nef nrw orf pef raf rw2 srw")
             .split(' ');
}

void requireImageSize(QSize size) {
  if (double(size.width()) * size.height() > kMaxMegapixels * 1e6)
    throw Error(text("The picture is ", size.width(), "×", size.height(), "; the limit is ", kMaxMegapixels,
                     " megapixels."));
}

bool hasImageSuffix(const std::filesystem::path& file) {
  return kWrittenSuffixes.contains(QString::fromStdString(suffixOf(file)));
}

void writeImage(const std::filesystem::path& file, const QImage& image, const Notes& notes) {
  PhotoFile photo = photoOf(image);
  photo.facts.notes = notes;
  writePhoto(file, photo);
}

}  // namespace dcts
