// Metadata and further content either reach the output or are listed under `losses`.

#include <random>

#include "io/codecs/codecs.h"
#include "jobs/album/photo_run.h"
#include "jobs/face.h"
#include "tag_test_support.h"

namespace dcts {
namespace {

class Metadata : public FileTest {
 protected:
  /// Encodes `input` again as `outputName`, and returns the output's tags. Sets `losses`.
  std::map<std::string, std::string> convert(const fs::path& input, const char* outputName, int scale = 1) {
    PhotoFile photo = readPhoto(input);
    photo.pixels = photo.pixels.scaled(photo.pixels.size() * scale);
    photo.original.clear();
    losses = joinLines(saveResult(at(outputName), photo));
    return readAllTags(at(outputName));
  }

  fs::path writeJpegWithXmp(const QByteArray& descriptions) const {
    QByteArray jpeg = QByteArray::fromStdString(readFile(fixture("ramp.jpg")));
    setJpegXmp(jpeg,
               "<x:xmpmeta xmlns:x='adobe:ns:meta/' xmlns:dc='http://purl.org/dc/elements/1.1/'>"
               "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>" +
                   descriptions + "</rdf:RDF></x:xmpmeta>",
               {});
    return put("input.jpg", jpeg.toStdString());
  }

  std::string losses;
};

TEST_F(Metadata, TagsOfBoxFormatsAndBigTiffAreKept) {
  for (const char* name : {"awkward/tagged.heic", "tagged.jxl", "ramp16.jp2"}) {
    auto tags = convert(fixture(name), "a.tif");
    EXPECT_EQ(tags["Exif.Photo.DateTimeOriginal"], "1999:01:02 03:04:05") << name;
    EXPECT_TRUE(mentions(tags["Xmp.dc.description"], "Oma")) << name;
    EXPECT_EQ(losses, "") << name;
  }
  EXPECT_EQ(convert(fixture("awkward/tagged.heic"), "a.jpg")["Exif.GPSInfo.GPSLatitude"], "48/1 6/1 0/1");
  auto tags = convert(fixture("awkward/bigtiff.tif"), "a.tif");
  EXPECT_EQ(tags["Exif.Image.ImageDescription"], "Oma 1956");
  EXPECT_EQ(tags["Exif.Image.DateTime"], "1999:01:02 03:04:05");
  EXPECT_EQ(readPhoto(at("a.tif")).facts.dpi, QSizeF(600, 600));
  EXPECT_EQ(losses, "");
}

TEST_F(Metadata, AHeicWithoutARotationPropertyFollowsExif) {
  EXPECT_EQ(convert(fixture("awkward/exifonly.heic"), "a.png")["Exif.Image.Orientation"], "1");
  EXPECT_GT(psnr(toImage(readImage(at("a.png"))), toImage(readImage(fixture("awkward/plain.jpg")))), 30);
}

TEST_F(Metadata, ASidecarIsMergedAlsoIntoAnUnchangedJpeg) {
  const fs::path input = fixture("awkward/sidecar/side.jpg");
  EXPECT_EQ(convert(input, "a.png")["Xmp.photoshop.DateCreated"], "1956-05-12");
  EXPECT_TRUE(saveResult(at("a.jpg"), readPhoto(input)).empty());
  EXPECT_TRUE(mentions(readAllTags(at("a.jpg"))["Xmp.dc.description"], "Oma"));
  EXPECT_EQ(readImage(at("a.jpg")), readImage(input));

  put("b.xmp", readFile(fixture("awkward/sidecar/side.jpg.xmp")));
  auto tags = convert(put("b.jpg", readFile(fixture("awkward/xmp_duplicate.jpg"))), "a.png");
  EXPECT_EQ(tags["Xmp.dc.description"], "lang=\"x-default\" Oma");
  EXPECT_EQ(tags["Xmp.xmp.Rating"], "4");
  put("b.xmp", "not XML");
  EXPECT_TRUE(mentions(joinLines(saveResult(at("c.jpg"), readPhoto(at("b.jpg")))), "sidecar"));
}

TEST_F(Metadata, InvalidXmpKeepsItsValidProperties) {
  auto tags = convert(fixture("awkward/xmp_duplicate.jpg"), "a.jpg");
  EXPECT_TRUE(mentions(tags["Xmp.dc.description"], "Oma 1956"));
  EXPECT_EQ(tags["Xmp.xmp.Rating"], "4");
  EXPECT_EQ(losses, "");
  for (const auto& [xml, expectedLoss] : std::vector<std::pair<QByteArray, std::string>>{
           {"<rdf:Description dc:source='x' dc:source='Zo\xeb & Al'/>", ""},
           {"<rdf:Description><dc:source>Zoë & Al</dc:source><no:prefix>1</no:prefix></rdf:Description>",
            "no:prefix"},
           {"<rdf:Description><dc:source>Zoë &amp; Al</dc:source><dc:format></rdf:Description>",
            "invalid XML"}}) {
    EXPECT_EQ(convert(writeJpegWithXmp(xml), "a.jpg")["Xmp.dc.source"], "Zoë & Al") << xml.data();
    EXPECT_TRUE(mentions(losses, expectedLoss));
    EXPECT_EQ(losses.empty(), expectedLoss.empty()) << losses;
  }
}

TEST_F(Metadata, ExtendedXmpIsReadAndWritten) {
  EXPECT_TRUE(mentions(convert(fixture("extended-xmp.jpg"), "a.jpg")["Xmp.dc.title"], "Oma"));
  EXPECT_EQ(losses, "");
  EXPECT_EQ(convert(at("a.jpg"), "a.png")["Xmp.dc.source"], std::string(70'000, 'a'));
}

// Orientation 6 maps (x, y) of the stored 24×16 image to (16 - y, x).
TEST_F(Metadata, CoordinatesFollowRotationAndEnlargement) {
  EXPECT_EQ(
      convert(fixture("awkward/people.jpg"), "a.jpg")["Xmp.MP.RegionInfo/MPRI:Regions[1]/MPReg:Rectangle"],
      "0.4, 0.1, 0.4, 0.3");
  auto tags = convert(fixture("regions.jpg"), "a.jpg", 2);
  EXPECT_EQ(tags["Exif.Photo.SubjectArea"], "24 12 4 16");
  EXPECT_EQ(tags["Xmp.exif.SubjectLocation"], "24, 12");
  std::string regions;
  for (const auto& [key, value] : tags)
    if (key.contains(":rb") && std::string_view("XYWH").contains(key.back()))
      regions += text(key.back(), value, ' ');
  EXPECT_EQ(regions, "H16 W8 X18 Y4 X0.875 Y0.25 ");

  tags = convert(fixture("awkward/photosphere.jpg"), "a.jpg", 2);
  EXPECT_EQ(tags["Exif.Photo.SubjectArea"], "800 256 200 200");
  EXPECT_EQ(tags["Xmp.GPano.FullPanoWidthPixels"], "3200");
  EXPECT_EQ(tags["Xmp.GPano.CroppedAreaTopPixels"], "544");
}

TEST_F(Metadata, ResolutionIsKeptInEveryFormat) {
  for (const char* input : {"awkward/dpi_exif600_jfif72.jpg", "awkward/dpi600_jfif.jpg"})
    for (const char* output : {"a.jpg", "a.png", "a.tif", "a.webp"}) {
      convert(fixture(input), output);
      EXPECT_EQ(readPhoto(at(output)).facts.dpi, QSizeF(600, 600)) << input << ' ' << output;
    }
}

TEST_F(Metadata, PngTextsBecomeXmp) {
  QByteArray png = QByteArray::fromStdString(readFile(fixture("awkward/caption.png")));
  addPngChunk(png, "tEXt", QByteArray("Box\0Attic", 9));
  addPngChunk(png, "tEXt", QByteArray("Lens\0Tessar", 11));
  for (const char* output : {"a.tif", "a.webp"}) {
    auto tags = convert(put("a.png", png.toStdString()), output);
    EXPECT_TRUE(mentions(tags["Xmp.dc.description"], "Summer picnic by the lake"));
    EXPECT_EQ(tags["Xmp.photoshop.DateCreated"], "1956-05-12");
    EXPECT_EQ(tags["Xmp.dcts.Text"], "Box: Attic, Lens: Tessar");
  }
  EXPECT_EQ(writePhoto(at("a.bmp"), readPhoto(at("a.png"))).size(), 1);
}

TEST_F(Metadata, ContentThatIsNotKeptIsListed) {
  for (const auto& [name, expectedLoss] :
       std::map<std::string, std::string>{{"motion.jpg", "video clip"},
                                          {"apng.png", "animation"},
                                          {"stereo_j.jpg", "further images"},
                                          {"rgbi.tif", "infrared"}}) {
    convert(fixture("awkward") / name, "a.png");
    EXPECT_TRUE(mentions(losses, expectedLoss));
    EXPECT_EQ(std::ranges::count(losses, '\n'), 1) << losses;
  }
  convert(fixture("awkward/plain.jpg"), "a.png");
  EXPECT_EQ(losses, "");
}

TEST_F(Metadata, EveryTiffPageKeepsItsPixelsAndTags) {
  EXPECT_EQ(convert(fixture("pages.tif"), "a.tif")["Exif.Image.ImageDescription"], "Page 1");
  EXPECT_EQ(losses, "");
  const PhotoFile photo = readPhoto(at("a.tif"));
  ASSERT_EQ(photo.extraPages.size(), 5);
  for (int index = 1; index <= 5; ++index) {
    const PhotoFile& page = photo.extraPages[index - 1];
    EXPECT_EQ(page.pixels.pixel(0, 0), qRgb(40 + index, 60 + index, 200 + index));
    EXPECT_EQ(page.facts.dpi.width(), 100 * (index + 1));
    writePhoto(at("page.png"), page);
    EXPECT_TRUE(mentions(readAllTags(at("page.png"))["Xmp.dc.description"], text("Page ", index + 1)));
  }
  convert(fixture("pages.tif"), "a.png");
  EXPECT_TRUE(mentions(losses, "6 pages"));
}

TEST_F(Metadata, FacesOnLaterTiffPagesAreRestored) {
  PhotoFile photo = readPhoto(fixture("ramp.png"));
  QImage page = toQImage(samples().at(0).image).convertToFormat(QImage::Format_RGB32).copy(0, 0, 400, 256);
  std::mt19937 random(1);
  for (int y = 0; y < page.height(); ++y)
    for (int x = 0; x < page.width(); ++x) page.setPixel(x, y, page.pixel(x, y) ^ (random() & 0x1f1f1f));
  photo.extraPages.push_back({page});
  PhotoPlan plan;
  plan.sampling.presetName = "paper";
  plan.sampling.overrides = {{"outer-steps", 2}, {"inner-steps", 1}};
  saveResult(at("a.tif"), composeResult(photo, plan, {}, findPrior()));
  const QImage restored = readPhoto(at("a.tif")).extraPages.at(0).pixels;
  EXPECT_NE(restored, page);
  EXPECT_EQ(restored.pixel(399, 0), page.pixel(399, 0));
}

}  // namespace
}  // namespace dcts
