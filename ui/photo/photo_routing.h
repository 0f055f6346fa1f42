#pragma once

#include <QObject>
#include <memory>

class QMimeData;

namespace dcts::ui {

class Files;
class PhotoWorkspace;
struct OpenPhoto;

/// Decides which page of Restore is on show, and which of the two gets what is opened, dropped or pasted.
///
/// An ordinary photo leads to "Restore my photo", until the person has chosen "Try it" on purpose. A picture
/// of the priors' own size is a face to try. Arrays and projects are never photos.
class PhotoRouting : public QObject {
  Q_OBJECT

 public:
  /// `tryIt` and `photos` each hold a ModeSwitch.
  PhotoRouting(QWidget& tryIt, Files& files, PhotoWorkspace& photos);

  bool onPhotos() const { return onPhotos_; }

 signals:
  /// The page that onPhotos() names should come to the front.
  void changed();

 private:
  bool divert(const QMimeData& data);
  void chooseTryIt();
  void show(bool photos);

  QWidget& tryIt_;
  Files& files_;
  PhotoWorkspace& photos_;
  bool onPhotos_ = false;
  bool tryItChosen_ = false;
  std::weak_ptr<const OpenPhoto> tried_;
};

}  // namespace dcts::ui
