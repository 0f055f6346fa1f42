// Pixel values of each format, sample type and color encoding.

#include <QColorSpace>
#include <QImageWriter>

#include "io/codecs/codecs.h"
#include "tag_test_support.h"

namespace dcts {
namespace {

using Formats = FileTest;

/// Returns the PSNR of `image` against awkward/plain.jpg, at 100×80 so that resampling filters do not matter.
double computePsnrToPlain(const QImage& image, bool gray = false) {
  const auto reduce = [&](const QImage& source) {
    Image values = toImage(source.scaled(100, 80, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    if (!gray) return values;
    Image luma(1, 80, 100);
    for (size_t i = 0; i < luma.values.size(); ++i)
      luma.values[i] =
          0.3F * values.values[i] + 0.59F * values.values[i + 8000] + 0.11F * values.values[i + 16000];
    return luma;
  };
  return psnr(reduce(image), reduce(readImage(fixture("awkward/plain.jpg"))));
}

/// Returns a PNG of one row of 16-bit gray `levels` in [0, 1], with one more chunk.
QByteArray encodeLevels(const std::vector<double>& levels, const char* chunkType, const char* hexContent) {
  QImage image(int(levels.size()), 1, QImage::Format_RGBX64);
  for (int x = 0; x < image.width(); ++x)
    image.setPixelColor(x, 0, QColor::fromRgbF(levels[x], levels[x], levels[x]));
  QByteArray png = encodePhoto({image});
  addPngChunk(png, chunkType, QByteArray::fromHex(hexContent));
  return png;
}

TEST_F(Formats, AreDetectedByContent) {
  for (const char* name : {"Grandma 12.05.1956", "ok.jpg", "photo.jxl", "scan.jp2", "stereo.mpo"}) {
    const fs::path file = put("no-extension", readFile(fixture("awkward/skipped") / name));
    EXPECT_TRUE(isImageFile(file)) << name;
    EXPECT_EQ(imageSize(file), QSize(400, 320)) << name;
    EXPECT_GT(computePsnrToPlain(readImage(file)), 35) << name;
  }
}

TEST_F(Formats, LosslessEncodingsOfTheRampAreExact) {
  for (const char* name : {"ramp16.jxl", "ramp16.jp2", "ramp.j2k", "signed16.tif", "uint32.tif",
                           "float-bytes.tif", "float-signed.tif"}) {
    const QImage image = readImage(fixture(name));
    EXPECT_LT(largestDifference(toImage(image), colourRamp()), 1e-4) << name;
    EXPECT_EQ(isDeep(image), name != std::string("ramp.j2k")) << name;
  }
  EXPECT_EQ(readImage(fixture("gray-alpha.jxl")), readImage(fixture("gray-alpha.png")));
  EXPECT_GT(psnr(toImage(readImage(fixture("tagged.jxl"))), colourRamp()), 36);
}

TEST_F(Formats, TruncatedFilesAreErrors) {
  for (const char* name : {"skipped/photo.jxl", "skipped/scan.jp2", "raw.dng", "g12.tif", "plain.jpg"}) {
    const std::string bytes = readFile(fixture("awkward") / name);
    EXPECT_TRUE(refuses([&] { readPhoto(put("cut", bytes.substr(0, bytes.size() * 2 / 3))); }, "cut short"))
        << name;
  }
}

TEST_F(Formats, ARawFileIsDevelopedAndItsOutputIsNotRaw) {
  const PhotoFile photo = readPhoto(fixture("awkward/raw.dng"));
  EXPECT_EQ(photo.pixels.size(), QSize(300, 240));
  EXPECT_TRUE(isDeep(photo.pixels));
  EXPECT_GT(computePsnrToPlain(photo.pixels), 30);
  writePhoto(at("a.tif"), photo);
  EXPECT_EQ(readPhoto(at("a.tif")).pixels, photo.pixels);
  auto tags = readAllTags(at("a.tif"));
  EXPECT_EQ(tags["Exif.Image.Make"], "Test");
  EXPECT_FALSE(tags.contains("Exif.Image.DNGVersion"));
}

TEST_F(Formats, PqShowsReferenceWhiteAsWhite) {
  const PhotoFile photo = readPhoto(fixture("awkward/hdr_pq.avif"));
  EXPECT_GT(computePsnrToPlain(photo.pixels), 38);
  EXPECT_TRUE(photo.facts.profile.isEmpty());
  EXPECT_TRUE(mentions(joinLines(photo.facts.losses), "PQ"));
}

// ITU-R BT.2408, table 1: an 18% gray card (26 nits, or sRGB 100), reference white, and the peak.
TEST_F(Formats, HdrLevelsFollowTheStandardAndHighlightsStayDistinct) {
  for (const QByteArray& png : {encodeLevels({0.38, 0.58, 0.7, 0.75}, "cICP", "09100001"),
                                encodeLevels({0.38, 0.75, 0.92, 1}, "cICP", "09120001")}) {
    const PhotoFile photo = decodePhoto(png);
    const auto getLevel = [&](int x) { return qGreen(photo.pixels.pixel(x, 0)); };
    EXPECT_NEAR(getLevel(0), 100, 2);
    EXPECT_GT(getLevel(1), 220);
    EXPECT_GT(getLevel(2), getLevel(1) + 5);
    EXPECT_GT(getLevel(3), getLevel(2) + 2);
    EXPECT_FALSE(encodePhoto(photo).contains("cICP"));
  }
}

TEST_F(Formats, FloatHighlightsAreToneMapped) {
  const PhotoFile photo = readPhoto(fixture("awkward/float_hdr.tif"));
  EXPECT_TRUE(mentions(joinLines(photo.facts.losses), "up to 4 times white"));
  const Image stored = *readFloatTiff(fixture("awkward/float_hdr.tif")), mapped = toImage(photo.pixels);
  EXPECT_GT(std::ranges::count_if(stored.values, [](float value) { return value > 1; }), 30'000);
  EXPECT_LT(std::ranges::count(mapped.values, 1), 200);
  for (size_t i = 0; i < 32'000; ++i)
    if (std::max({stored.values[i], stored.values[i + 32'000], stored.values[i + 64'000]}) < 0.5 &&
        stored.values[i] > 0.01) {
      ASSERT_NEAR((mapped.values[i] + 1) / 2, 1.055 * std::pow(stored.values[i], 1 / 2.4) - 0.055, 1e-4);
    }
}

TEST_F(Formats, GrayTiffsOfAnySampleTypeHave16Bits) {
  for (const char* name : {"awkward/float_gray.tif", "awkward/g12.tif"}) {
    const QImage pixels = readPhoto(fixture(name)).pixels;
    EXPECT_EQ(pixels.format(), QImage::Format_Grayscale16) << name;
    EXPECT_GT(computePsnrToPlain(readImage(fixture(name)), true), 30) << name;
  }
  const Image ramp = toImage(readImage(fixture("signed-gray.tif")));
  for (int x = 0; x < 24; ++x) EXPECT_NEAR(ramp.at(0, 0, x), x / 11.5 - 1, 1e-4);
}

TEST_F(Formats, LabKeeps16BitsAndItsGamut) {
  const PhotoFile photo = readPhoto(fixture("awkward/lab16.tif"));
  EXPECT_TRUE(isDeep(photo.pixels));
  EXPECT_GT(computePsnrToPlain(readImage(fixture("awkward/lab16.tif"))), 33);
  const PhotoFile green = readPhoto(fixture("lab-green.tif"));
  EXPECT_FALSE(green.facts.profile.isEmpty());
  EXPECT_GT(green.pixels.pixelColor(0, 0).red(), 0);  // negative in sRGB
}

TEST_F(Formats, AJpegWithoutItsLastBytesIsReadWithAWarning) {
  const PhotoFile photo = readPhoto(fixture("awkward/short10.jpg"));
  EXPECT_TRUE(mentions(joinLines(photo.facts.warnings), "last 16 of 320 pixel rows"));
  EXPECT_EQ(photo.pixels.copy(0, 0, 400, 302),
            readPhoto(fixture("awkward/plain.jpg")).pixels.copy(0, 0, 400, 302));

  const QImage source = photo.pixels;
  QImageWriter writer(toQString(at("progressive.jpg")));
  writer.setProgressiveScanWrite(true);
  ASSERT_TRUE(writer.write(source));
  const std::string bytes = readFile(at("progressive.jpg"));
  EXPECT_EQ(readPhoto(put("a.jpg", bytes.substr(0, bytes.size() - 2))).facts.warnings.size(), 0);
  EXPECT_EQ(readPhoto(put("a.jpg", bytes.substr(0, bytes.size() - 10))).facts.warnings.size(), 1);
  EXPECT_TRUE(refuses([&] { readPhoto(put("a.jpg", bytes.substr(0, bytes.size() / 2))); }, "cut short"));
}

TEST_F(Formats, AHeicWithAToneMapItemIsReadWithItsAlphaAndTags) {
  const PhotoFile photo = readPhoto(fixture("tone-map.heic"));
  EXPECT_GT(psnr(toImage(photo.pixels.convertToFormat(QImage::Format_RGB32).scaled(24, 16)), colourRamp()),
            36);
  EXPECT_NEAR(qAlpha(photo.pixels.pixel(9, 9)), 200, 2);
  writePhoto(at("a.png"), photo);
  EXPECT_EQ(readAllTags(at("a.png"))["Exif.Photo.DateTimeOriginal"], "2024:10:01 12:00:00");
}

TEST_F(Formats, CicpIsAppliedAndCopied) {
  QImage expected = readImage(fixture("awkward/plain.jpg"));  // the same values
  expected.setColorSpace(QColorSpace::DisplayP3);
  expected.convertToColorSpace(QColorSpace::SRgb);
  for (const char* name : {"a.png", "a.tif"}) {
    writePhoto(at(name), readPhoto(fixture("awkward/p3_cicp.png")));
    EXPECT_GT(psnr(toImage(readImage(at(name))), toImage(expected)), 48) << name;
  }
  EXPECT_TRUE(readFile(at("a.png")).contains(std::string_view("cICP\x0c\x0d\0\1", 8)));
}

TEST_F(Formats, PngGammaIsCopiedOrBecomesAProfile) {
  const PhotoFile linear = decodePhoto(encodeLevels({0.216}, "gAMA", "000186a0"));
  EXPECT_TRUE(encodePhoto(linear).contains("gAMA" + QByteArray::fromHex("000186a0")));
  writePhoto(at("a.tif"), linear);
  EXPECT_NEAR(qRed(readImage(at("a.tif")).pixel(0, 0)), 128, 1);
  writePhoto(at("a.tif"), decodePhoto(encodeLevels({0.216}, "gAMA", "0000b18f")));
  EXPECT_TRUE(readPhoto(at("a.tif")).facts.profile.isEmpty());
}

// Level 111 is L* = 43.5, which is level 103 in sRGB.
TEST_F(Formats, AGrayLabProfileKeepsItsLightness) {
  EXPECT_NEAR(qRed(readImage(fixture("gray-lstar.png")).pixel(0, 0)), 103, 1);
  writePhoto(at("a.webp"), readPhoto(fixture("gray-lstar.png")));
  EXPECT_NEAR(qRed(readImage(at("a.webp")).pixel(0, 0)), 103, 1);
}

}  // namespace
}  // namespace dcts
