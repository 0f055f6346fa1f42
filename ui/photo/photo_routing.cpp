#include "ui/photo/photo_routing.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImageReader>
#include <QMimeData>

#include "io/qt_types.h"
#include "ui/photo/dropped_files.h"
#include "ui/photo/photo_workspace.h"
#include "ui/restore/files.h"
#include "ui/support/file_filters.h"
#include "ui/widgets/mode_switch.h"

namespace dcts::ui {
namespace {

/// From the header alone. A file that cannot be read is none, and "Try it" says why.
bool isOrdinaryPhoto(const QMimeData& data) try {
  const QSize face(kFaceSide, kFaceSide);
  if (const QString path = localFilesIn(data).value(0); !path.isEmpty())
    return isImageFile(toPath(path)) && QImageReader(path).size() != face;
  QBuffer png;
  png.setData(data.data("image/png"));
  return (png.size() > 0 ? QImageReader(&png).size() : data.imageData().value<QImage>().size()) != face;
} catch (const Error&) {
  return false;
}

}  // namespace

PhotoRouting::PhotoRouting(QWidget& tryIt, Files& files, PhotoWorkspace& photos)
    : QObject(&photos), tryIt_(tryIt), files_(files), photos_(photos) {
  files.divert = [this](const QMimeData& data) { return divert(data); };
  connect(tryIt.findChild<ModeSwitch*>(), &ModeSwitch::otherChosen, this, [this] { show(true); });
  connect(photos.findChild<ModeSwitch*>(), &ModeSwitch::otherChosen, this, &PhotoRouting::chooseTryIt);
  connect(&photos, &PhotoWorkspace::recalled, this, [this] { show(true); });
}

bool PhotoRouting::divert(const QMimeData& data) {
  if (tryIt_.isHidden() && photos_.isHidden()) return false;  // another workspace wants a face
  const QStringList paths = localFilesIn(data);
  const QString suffix = QFileInfo(paths.value(0)).suffix().toLower();
  const bool photo = !kArraySuffixes.contains(suffix) && suffix != kProjectEnding &&
                     (onPhotos_ || areSeveralPhotos(paths) || (!tryItChosen_ && isOrdinaryPhoto(data)));
  show(photo);
  if (photo) photos_.take(data);
  return photo;
}

// The photo comes along once, as if it had been opened there.
void PhotoRouting::chooseTryIt() {
  tryItChosen_ = true;
  show(false);
  const PhotoPointer& photo = photos_.session().photo();
  if (!photo || std::exchange(tried_, photo).lock() == photo) return;
  if (!photo->path.isEmpty()) return files_.open(photo->path);
  QMimeData data;
  data.setImageData(photo->forScreen(photo->overview));
  files_.take(&data);
}

void PhotoRouting::show(bool photos) {
  if (std::exchange(onPhotos_, photos) != photos) emit changed();
}

}  // namespace dcts::ui
