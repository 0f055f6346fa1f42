#include "io/image_file.h"

#include <QColorSpace>

#include "file_test.h"

namespace dcts {
namespace {

using ImageFile = FileTest;

constexpr std::array kRampFiles{"ramp.png",  "ramp.bmp",     "ramp.webp",      "lzw.tif",      "alpha.png",
                                "ramp.jpg",  "cmyk.jpg",     "jpeg-named.png", "ramp.gif",     "palette.png",
                                "ramp.heic", "sideways.jpg", "planes.tif",     "ten-bits.heic"};

TEST_F(ImageFile, EveryFormatShowsTheSamePicture) {
  for (const char* name : kRampFiles)
    EXPECT_GT(psnr(toImage(readImage(fixture(name))), colourRamp()), 36) << name;
  EXPECT_EQ(toImage(readImage(fixture("ramp.png"))), colourRamp());
}

TEST_F(ImageFile, SixteenBitsAreKept) {
  const Image image = toImage(readImage(fixture("gray16.png")));
  for (int c = 0; c < 3; ++c) EXPECT_NEAR((image.at(c, 3, 7) + 1) * 32767.5, 1000 + 37 * 7 + 5 * 3, 0.1);
}

TEST_F(ImageFile, AProfileIsConvertedToSrgb) {
  QImage linear(2, 2, QImage::Format_RGB32);
  linear.fill(qRgb(128, 128, 128));
  linear.setColorSpace(QColorSpace::SRgbLinear);
  writeImage(at("linear.png"), linear);
  EXPECT_NEAR(qRed(readImage(at("linear.png")).pixel(0, 0)),
              255 * (1.055 * std::pow(128 / 255.0, 1 / 2.4) - 0.055), 1);
}

TEST_F(ImageFile, TheBackdropShowsThrough) {
  for (const auto format : {QImage::Format_ARGB32, QImage::Format_RGBA64}) {
    QImage veil(2, 2, format);
    veil.fill(QColor(100, 100, 100, 51));
    writeImage(at("veil.png"), veil);
    EXPECT_NEAR(qRed(readImage(at("veil.png")).pixel(0, 0)), 20 + 204, 1) << format;
    EXPECT_NEAR(qRed(readImage(at("veil.png"), Qt::black).pixel(0, 0)), 20, 1) << format;
  }
}

TEST_F(ImageFile, ACutFileIsAnErrorOrTheWholePicture) {
  for (const char* name : kRampFiles) {
    const std::string bytes = readFile(fixture(name));
    const QImage whole = readImage(fixture(name));
    int refused = 0;
    for (size_t tenths = 1; tenths < 10; ++tenths) try {
        EXPECT_EQ(readImage(put("cut", bytes.substr(0, bytes.size() * tenths / 10))), whole)
            << name << ' ' << tenths;
      } catch (const Error&) {
        ++refused;
      }
    EXPECT_GE(refused, 5) << name;
  }
}

TEST_F(ImageFile, AJpegWithAHoleIsAnError) {
  std::string bytes = readFile(fixture("ramp.jpg"));
  bytes.erase(bytes.size() - 100, 98);
  EXPECT_TRUE(refuses([&] { readImage(put("holed.jpg", bytes)); }, "damaged"));
}

TEST_F(ImageFile, NamesWhyAFileCannotBeRead) {
  EXPECT_TRUE(refuses([&] { readImage(at("absent.png")); }, "absent.png: No such file"));
  EXPECT_TRUE(refuses([&] { readImage(at("")); }, "folder"));
  EXPECT_TRUE(refuses([&] { readImage(put("empty.png", "")); }, "is empty"));
  EXPECT_TRUE(refuses([&] { readImage(put("words.png", "Not found")); }, "not a picture"));
  EXPECT_TRUE(refuses([&] { readImage(put("vast.pgm", "P5 30000 30000 255\n")); }, "250 megapixels"));
}

TEST_F(ImageFile, LosslessFormatsKeepEveryValue) {
  for (const char* name : {"a.png", "b.TIF", "c.webp", "d.bmp", "ünï 写真 %1.png", "latin\xe9.png"}) {
    writeImage(at(name), toQImage(colourRamp()));
    EXPECT_EQ(toImage(readImage(at(name))), colourRamp()) << name;
  }
  Image gray(1, 1, 256);
  for (int x = 0; x < 256; ++x) gray.at(0, 0, x) = float(x) / 127.5F - 1;
  writeImage(at("gray.png"), toQImage(gray));
  EXPECT_EQ(toPicture(readImage(at("gray.png"))), toPicture(gray));
}

TEST_F(ImageFile, NotesAreKept) {
  for (const char* name : {"a.png", "a.jpg"}) {
    writeImage(at(name), toQImage(colourRamp()), {{"dcts-recipe", R"({"a":1})"}});
    EXPECT_EQ(readImage(at(name)).text("dcts-recipe"), R"({"a":1})") << name;
  }
}

}  // namespace
}  // namespace dcts
