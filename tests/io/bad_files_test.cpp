// Bad files that only the window opens, and odd ones that must be read.

#include <QStringEncoder>

#include "file_test.h"
#include "io/codecs/codecs.h"
#include "io/zip_file.h"
#include "jobs/album/photo_json.h"
#include "jobs/import.h"
#include "jobs/kernel.h"
#include "jobs/picture_notes.h"
#include "jobs/project/stored_history.h"
#include "jobs/saved_recipe.h"

namespace dcts {
namespace {

using BadProjects = FileTest;
using OddFiles = FileTest;

TEST_F(BadProjects, ThatAreEmptyOrEnormousAreRefused) {
  const auto refusal = [&](const std::string& bytes, std::string_view words) {
    return refuses([&] { readingProject([&] { return historyIn(readProject(put("p.dcts", bytes))); }); },
                   words);
  };
  ZipEntries entries;
  readZip(readFile(fixture("format-1.dcts")), "", kMaxProjectBytes,
          [&](std::string_view name, std::string bytes) { entries.emplace(name, std::move(bytes)); });
  const auto with = [&](const std::string& name, const std::string& bytes) {
    ZipEntries changed = entries;
    changed[name] = bytes;
    return packZip(changed);
  };
  const auto repeating = [&](const char* list) {
    auto json = nlohmann::json::parse(entries[kProjectIndex]);
    auto& items = json[nlohmann::json::json_pointer(list)];
    items = std::vector(5000, items[0]);
    return with(kProjectIndex, json.dump());
  };
  EXPECT_TRUE(refusal("", "is empty"));
  EXPECT_TRUE(refusal(with("1.npy", encodeNpy(toArray(Image(3, kFaceSide, kFaceSide, NAN)))), "NaN"));
  EXPECT_TRUE(refusal(repeating("/measurements"), "too many measurements"));
  EXPECT_TRUE(refusal(repeating("/parts/history/runs"), "more than 500 runs"));
  const std::string nested = std::string(1'000'000, '[') + std::string(1'000'000, ']');
  EXPECT_TRUE(refusal(with(kProjectIndex, R"({"format":1,"files":[],"measurements":)" + nested + "}"),
                      "deeply nested"));
  fs::resize_file(put("long.dcts", "PK"), kMaxProjectBytes + 1);
  EXPECT_TRUE(refuses([&] { readProject(at("long.dcts")); }, "over the limit"));
}

TEST_F(BadProjects, APhotosPlanIsHeldToItsRanges) {
  const auto sound =
      toJson(PhotoPlan{.faces = {{.points = {{10, 10}, {30, 10}, {20, 30}}, .hints = {{{20, 20}, 3}}}}});
  EXPECT_EQ(photoPlanFrom(sound).faces.size(), 1);
  for (const char* place :
       {"/faces/0/points/0", "/faces/0/blur", "/faces/0/hints/0/radius", "/outer-steps"}) {
    auto json = sound;
    json[nlohmann::ordered_json::json_pointer(place)] = 1e30;
    EXPECT_TRUE(refuses([&] { photoPlanFrom(json); }, "1e+30")) << place;
  }
}

TEST_F(BadProjects, APicturesRecipeCannotOverflowTheStack) {
  QImage picture(kFaceSide, kFaceSide, QImage::Format_RGB32);
  picture.setText(kRecipeNote,
                  R"({"format":1,"settings":)" + QString(1'000'000, '[') + QString(1'000'000, ']') + "}");
  EXPECT_TRUE(refuses([&] { recipeIn(picture); }, "deeply nested"));
}

TEST_F(OddFiles, APngsTextsCannotFillTheMemory) {
  QByteArray png = QByteArray::fromStdString(readFile(fixture("ramp.png")));
  const QByteArray packed = "a" + QByteArray(2, 0) + qCompress(QByteArray(7'000'000, 'x')).mid(4);
  for (int i = 0; i < 900; ++i) addPngChunk(png, "zTXt", packed);
  EXPECT_TRUE(refuses([&] { decodePhoto(png); }, "limit of 64 MB"));
}

TEST_F(OddFiles, AnArchiveMayHoldOtherThingsBesideItsMeasurement) {
  const Image y(3, 64, 64, 0.5F);
  put("y.npz",
      packZip({{"y.npy", encodeNpy(toArray(y))}, {"settings.npy", readFile(fixture("objects.npy"))}}));
  EXPECT_EQ(readMeasurementFile(at("y.npz")).values, y);
}

TEST_F(OddFiles, TablesReadAlikeInEveryEncodingSeparatorAndLineEnd) {
  const Image expected = toImage(Array{{3, 3}, {0, 0.5, 0, 0.125, 0.25, 0, 0, 0, 0.125}});
  const auto read = [&](const QByteArray& bytes) {
    return loadKernel(put("k.txt", bytes.toStdString()), KernelUse::Correlate);
  };
  using enum QStringConverter::Encoding;
  for (const auto encoding : {Utf8, Utf16LE, Utf16BE, Utf32LE, Utf32BE, Latin1})
    for (const bool marked : {encoding == Utf32LE || encoding == Utf32BE, true})
      for (const QString separator : {",", ", ", ";", "\t", " ", "   ", " | ", "\u00a0"})
        for (const char* end : {"\n", "\r\n", "\r"})
          for (const char* point : {".", separator.contains(',') ? "." : ","}) {
            const QString table = QString("Objektiv für Porträts$0_0.5_0$0.125_0.25_0$0_0_0.125$")
                                      .replace('.', point)
                                      .replace('_', separator)
                                      .replace('$', end);
            QStringEncoder encoder(
                encoding, marked ? QStringConverter::Flag::WriteBom : QStringConverter::Flag::Default);
            EXPECT_EQ(read(encoder(table)), expected) << encoding << marked << table.toStdString();
          }
  for (const char* table :
       {"[[0,4,0],[1,2,0],[0,0,1]]", "[\n [\n  0,\n  4,\n  0\n ],\n [1, 2,\n 0], [0, 0, 1]\n]\n",
        "array([[0., 4., 0.],\n  [1., 2., 0.],\n  [0., 0., 1.]], dtype=float32)",
        "h = [0 4 0; 1 2 0; 0 0 1];", "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,4,0\n\"2\",1,2,0\n\"3\",0,0,1\n",
        "V1 V2 V3\n1 0 4 0\n2 1 2 0\n3 0 0 1\n", "0,1,2\n0,4,0\n1,2,0\n0,0,1\n",
        "   0  1  2\n0  0  4  0\n1  1  2  0\n2  0  0  1\n", "Kernel [3]\n0;4;0\n1;2;0\n0;0;1\n\x1a"})
    EXPECT_EQ(read(table), expected) << table;
}

}  // namespace
}  // namespace dcts
