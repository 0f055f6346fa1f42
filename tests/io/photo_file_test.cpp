#include "io/photo_file.h"

#include <QColorSpace>
#include <random>

#include "io/colour_profile.h"
#include "tag_test_support.h"

namespace dcts {
namespace {

using PhotoFiles = FileTest;

QImage randomPixels(QImage::Format format, int seed) {
  std::mt19937 random(seed);
  QImage image(1 + int(random() % 40), 60 + int(random() % 80), format);
  std::generate_n(image.bits(), image.sizeInBytes(), [&] { return uchar(random()); });
  if (!image.hasAlphaChannel() && image.depth() >= 32)
    for (qsizetype end = image.depth() / 8; end <= image.sizeInBytes(); end += image.depth() / 8)
      std::fill(image.bits() + end - image.depth() / 32, image.bits() + end, 255);
  return image;
}

double srgbOfLinear(double level) {
  return 255 * (1.055 * std::pow(level / 255, 1 / 2.4) - 0.055);
}

TEST_F(PhotoFiles, AFloatTiffKeepsItsProfile) {
  QImage linear(8, 8, QImage::Format_RGBX32FPx4);
  linear.fill(QColor::fromRgbF(0.216F, 0.216F, 0.216F));
  linear.setColorSpace(QColorSpace::SRgbLinear);
  ASSERT_TRUE(linear.save(QString::fromStdString(at("linear.tif"))));
  EXPECT_NEAR(readImage(at("linear.tif")).pixelColor(4, 4).red(), 128, 1);
}

TEST_F(PhotoFiles, EveryOrientationComesOutUprightAndStaysSo) {
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const PhotoFile photo =
        readPhoto(fixture(text("turned-", orientation, orientation % 2 == 0 ? ".png" : ".webp")));
    EXPECT_EQ(toImage(photo.pixels), colourRamp()) << orientation;
    writePhoto(at("again.tif"), photo);
    EXPECT_EQ(readPhoto(at("again.tif")).pixels, photo.pixels) << orientation;
  }
}

TEST_F(PhotoFiles, LosslessFormatsKeepEveryBitOfEveryLayout) {
  int seed = 0;
  for (const auto format : {QImage::Format_Grayscale8, QImage::Format_Grayscale16, QImage::Format_RGB32,
                            QImage::Format_ARGB32, QImage::Format_RGBX64, QImage::Format_RGBA64})
    for (const std::string name : {"a.png", "a.tif", "a.webp"}) {
      const QImage pixels = randomPixels(format, ++seed);
      if (name == "a.webp" && pixels.depth() != 32) continue;
      EXPECT_TRUE(writePhoto(at(name), {pixels, {.recipe = "{}"}}).empty());
      const PhotoFile read = readPhoto(at(name));
      EXPECT_EQ(read.pixels, pixels) << name << ' ' << format;
      EXPECT_EQ(read.facts.recipe, "{}");
      EXPECT_FALSE(read.facts.dpi.isValid()) << name;
      if (name == "a.png") {
        EXPECT_EQ(QImage(toQString(at(name))), pixels) << format;
      }
    }
}

TEST_F(PhotoFiles, JpegLosesLittleAndSaysWhatItCannotHold) {
  const QImage pixels = randomPixels(QImage::Format_RGB32, 1);
  EXPECT_TRUE(writePhoto(at("a.jpg"), {pixels}).empty());
  EXPECT_GT(psnr(toImage(readImage(at("a.jpg"))), toImage(pixels)), 36);  // halved chroma would give 13 dB
  const auto losses = writePhoto(at("a.jpg"), {randomPixels(QImage::Format_RGBA64, 2)});
  ASSERT_EQ(losses.size(), 2);
  EXPECT_TRUE(mentions(losses[0], "transparency"));
  EXPECT_TRUE(mentions(losses[1], "8 bits"));
}

TEST_F(PhotoFiles, TagsSurviveInEveryFormatAndDescribeTheNewPixels) {
  const PhotoFile photo = readPhoto(fixture("tagged.jpg"));
  ASSERT_EQ(readAllTags(fixture("tagged.jpg")).count("Exif.Thumbnail.JPEGInterchangeFormat"), 1);
  for (const std::string name : {"a.jpg", "a.png", "a.tif", "a.webp"}) {
    SCOPED_TRACE(name);
    EXPECT_TRUE(writePhoto(at(name), photo).empty());
    auto tags = readAllTags(at(name));
    EXPECT_EQ(tags["Exif.Photo.DateTimeOriginal"], "1961:07:04 12:00:00");
    EXPECT_EQ(tags["Exif.GPSInfo.GPSLatitude"], "52/1 30/1 0/1");
    EXPECT_TRUE(mentions(tags["Xmp.dc.title"], "Zoë's wedding"));
    EXPECT_TRUE(
        mentions(tags[name == "a.webp" ? "Xmp.dc.description" : "Iptc.Application2.Caption"], "At the lake"));
    EXPECT_EQ(tags["Exif.Image.Orientation"], "1");
    EXPECT_EQ(tags["Xmp.tiff.Orientation"], "1");
    EXPECT_EQ(tags["Exif.Photo.PixelXDimension"], "24");
    EXPECT_EQ(tags.count("Exif.Thumbnail.JPEGInterchangeFormat"), 0);
    const std::string area = "Xmp.mwg-rs.Regions/mwg-rs:RegionList[1]/mwg-rs:Area/stArea:";
    EXPECT_EQ(text(tags[area + 'x'], ' ', tags[area + 'y'], ' ', tags[area + 'w']), "0.9 0.25 0.1");

    const PhotoFile read = readPhoto(at(name));
    EXPECT_GT(psnr(toImage(read.pixels), colourRamp()), 45);
    EXPECT_TRUE(mentions(read.facts.profile.toStdString(), "Linear"));
    EXPECT_EQ(read.facts.profile, photo.facts.profile);
    EXPECT_EQ(QImage(toQString(at(name))).colorSpace().description(), "Linear");
    EXPECT_EQ(read.facts.dpi, QSizeF(600, 300));
    if (name == "a.jpg" || name == "a.png") {
      EXPECT_EQ(read.facts.notes, (Notes{{"Description", "Box 3"}}));
    }
  }
  EXPECT_EQ(writePhoto(at("a.bmp"), photo).size(), 1);
  EXPECT_NEAR(qRed(readImage(at("a.bmp")).pixel(0, 0)), srgbOfLinear(40), 3);
}

TEST_F(PhotoFiles, FaceRegionsStateTheSizeOfAnEnlargedPhoto) {
  PhotoFile photo = readPhoto(fixture("tagged.jpg"));
  photo.pixels = photo.pixels.scaled(48, 32);
  writePhoto(at("a.jpg"), photo);
  auto tags = readAllTags(at("a.jpg"));
  const std::string size = "Xmp.mwg-rs.Regions/mwg-rs:AppliedToDimensions/stDim:";
  EXPECT_EQ(text(tags[size + 'w'], ' ', tags[size + 'h']), "48 32");
}

TEST_F(PhotoFiles, ExifThatDoesNotFitAJpegLeavesTheXmp) {
  writePhoto(at("long.tif"), readPhoto(fixture("ramp.png")));
  const auto image = Exiv2::ImageFactory::open(at("long.tif").string());
  image->readMetadata();
  for (const char* key : {"ImageDescription", "Artist", "Copyright", "Software"})
    image->exifData()[text("Exif.Image.", key)] = std::string(18000, 'a');
  image->xmpData()["Xmp.dc.source"] = "Album";
  image->writeMetadata();
  const auto losses = writePhoto(at("a.jpg"), readPhoto(at("long.tif")));
  ASSERT_EQ(losses.size(), 1);
  EXPECT_TRUE(mentions(losses[0], "EXIF"));
  EXPECT_EQ(readAllTags(at("a.jpg"))["Xmp.dc.source"], "Album");
}

TEST_F(PhotoFiles, InksGoThroughTheirProfile) {
  for (const char* name : {"profiled-cmyk.jpg", "profiled-cmyk.tif"}) {
    const PhotoFile photo = readPhoto(fixture(name));
    const QRgb colour = photo.pixels.pixel(3, 3);
    for (const int level : {qRed(colour), qGreen(colour), qBlue(colour)}) EXPECT_NEAR(level, 119, 2) << name;
    EXPECT_TRUE(photo.facts.profile.isEmpty());
  }
}

TEST_F(PhotoFiles, GrayWithAlphaStaysGrayUntilItIsColoured) {
  PhotoFile photo = readPhoto(fixture("gray-alpha.png"));
  EXPECT_EQ(photo.pixels.pixel(5, 2), qRgba(133, 133, 133, 235));
  EXPECT_NEAR(qRed(readImage(fixture("gray-alpha.png")).pixel(0, 0)), srgbOfLinear(128), 1);
  for (const char* name : {"a.png", "a.tif"}) {
    writePhoto(at(name), photo);
    const PhotoFile read = readPhoto(at(name));
    EXPECT_EQ(read.pixels, photo.pixels) << name;
    EXPECT_TRUE(read.facts.gray && isGrayProfile(read.facts.profile)) << name;
  }
  photo.pixels.setPixel(9, 9, qRgb(200, 0, 0));
  writePhoto(at("a.png"), photo);
  EXPECT_EQ(readPhoto(at("a.png")).pixels.pixel(9, 9), qRgb(200, 0, 0));
  EXPECT_FALSE(isGrayProfile(readPhoto(at("a.png")).facts.profile));
  EXPECT_NEAR(qRed(readImage(at("a.png")).pixel(0, 0)), srgbOfLinear(128), 1);
}

TEST_F(PhotoFiles, TranslucentTilesAndDeepFilesKeepTheirValues) {
  const QImage tiles = readPhoto(fixture("tiles.tif")).pixels;
  EXPECT_EQ(toImage(tiles), colourRamp());
  EXPECT_EQ(qAlpha(tiles.pixel(20, 9)), 200);
  EXPECT_EQ(toImage(readPhoto(fixture("planes.tif")).pixels), colourRamp());
  const QImage keyed = readPhoto(fixture("keyed16.png")).pixels;
  EXPECT_EQ(toImage(keyed), colourRamp());
  EXPECT_EQ(text(qAlpha(keyed.pixel(0, 0)), ' ', qAlpha(keyed.pixel(1, 0))), "0 255");
  EXPECT_TRUE(isDeep(readPhoto(fixture("ten-bits.heic")).pixels));
  EXPECT_EQ(fittingSuffix(readPhoto(fixture("ten-bits.heic"))), "png");
  EXPECT_EQ(fittingSuffix(readPhoto(fixture("ramp.heic"))), "jpg");
}

TEST_F(PhotoFiles, AJpegThatLacksOnlyItsEndMarkerIsWhole) {
  const std::string bytes = readFile(fixture("ramp.jpg"));
  EXPECT_EQ(readImage(put("open.jpg", bytes.substr(0, bytes.size() - 2))), readImage(fixture("ramp.jpg")));
  EXPECT_TRUE(refuses([&] { readImage(put("cut.jpg", bytes.substr(0, bytes.size() - 9))); }, "cut short"));
}

TEST_F(PhotoFiles, ADamagedStripIsAnErrorAndAVideoIsNoPicture) {
  writePhoto(at("a.tif"), {randomPixels(QImage::Format_RGB32, 3)});
  std::string bytes = readFile(at("a.tif"));
  std::fill_n(bytes.begin() + 8, 40, '\xff');
  EXPECT_TRUE(refuses([&] { readPhoto(put("holed.tif", bytes)); }, "damaged"));
  EXPECT_FALSE(isImageFile(put("film.mp4", std::string("\0\0\0\x18"
                                                       "ftypmp42\0\0\0\0mp42isom",
                                                       24))));
}

}  // namespace
}  // namespace dcts
