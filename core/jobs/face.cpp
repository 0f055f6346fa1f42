#include "jobs/face.h"

#include "io/image_file.h"
#include "io/qt_types.h"
#include "photo/align.h"

/// Qt's macro must stand outside every namespace.
static void linkSamples() {
  Q_INIT_RESOURCE(samples);
}

namespace dcts {

Face faceOf(const QImage& photo) {
  if (photo.isNull()) throw Error("The picture is empty.");
  if (photo.size() == QSize(kFaceSide, kFaceSide)) return {toImage(photo), Face::Framing::AsIs};
  const Picture picture = toPicture(photo);
  if (const auto face = alignLargestFace(picture)) return {toImage(*face), Face::Framing::Aligned};
  return {toImage(centralSquare(picture)), Face::Framing::CentralSquare};
}

Face loadFace(const std::filesystem::path& file) {
  return faceOf(readImage(file));
}

std::optional<std::string> framingNote(const Face& face) {
  if (face.framing == Face::Framing::AsIs) return {};
  return face.framing == Face::Framing::Aligned ? "Taking the largest face, aligned."
                                                : "No face was found. Taking the central square.";
}

const std::vector<Sample>& samples() {
  linkSamples();
  static const std::vector<Sample> kSamples{
      {"Eileen Collins", "NASA, public domain", toImage(QImage(":/samples/eileen-collins.png"))},
      {"Grace Hopper", "US Navy, public domain", toImage(QImage(":/samples/grace-hopper.png"))}};
  return kSamples;
}

}  // namespace dcts
