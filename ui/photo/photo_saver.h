#pragma once

#include <QTimer>

#include "ui/photo/photo_session.h"
#include "ui/support/workspace.h"

namespace dcts::ui {

class Files;

/// Writes the open photo's result, off the window's thread. Faces that are still due are restored first.
class PhotoSaver : public QObject {
  Q_OBJECT

 public:
  /// Dialogs open over `parent`. No input of `files` is ever replaced.
  PhotoSaver(PhotoSession& session, const Files& files, QWidget* parent);

  /// Returns the open photo if it has unsaved changes.
  std::optional<UnsavedDocument> getUnsavedDocument();

  /// Calls `then` once the photo is saved.
  void askToSave(const std::function<void()>& then = {});
  /// Asks whether to save or discard any changes to the open photo, and then calls `then`.
  void leave(const std::function<void()>& then);
  /// For a photo from a batch's review: replaces its result, if anything was changed, and then calls `then`.
  void keepCorrection(const std::function<void()>& then = {});

 signals:
  /// What is being saved or was just saved; empty for nothing.
  void newsChanged(const QString& news);
  void saved();
  void discarded();
  void corrected(const dcts::PhotoReport& report);
  void remarked(const QString& message);
  void failed(const QString& message);

 private:
  /// Returns the report of what it wrote.
  using Write = std::function<PhotoReport(const OpenPhoto&, const PhotoPlan&, std::span<const FaceResult>,
                                          const Prior&)>;
  struct Pending {
    PhotoPointer photo;
    Write write;
    std::function<void(const PhotoReport&)> then;
  };

  void save(const Write& write, const std::function<void(const PhotoReport&)>& then = {});
  void advance();

  PhotoSession& session_;
  const Files& files_;
  QWidget* parent_;
  std::optional<Pending> pending_;
  QTimer newsShown_;
  Background background_;
};

}  // namespace dcts::ui
