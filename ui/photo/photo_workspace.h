#pragma once

#include "ui/photo/batch_session.h"
#include "ui/photo/photo_actions.h"
#include "ui/photo/photo_saver.h"
#include "ui/support/workspace.h"

class QLabel;
class QMimeData;
class QStackedWidget;

namespace dcts::ui {

class EditorPage;
class Files;

/// "Restore my photo": one photo to work on, or a folder with its review. It shares the Restore tab with "Try
/// it".
class PhotoWorkspace : public Workspace {
  Q_OBJECT

 public:
  /// What is opened, dropped or pasted here goes through `files`, which keeps the recent ones.
  PhotoWorkspace(Runner& runner, Files& files);
  ~PhotoWorkspace() override;

  /// Opens a photo, several, or a folder.
  void take(const QMimeData& data);
  PhotoSession& session() { return session_; }
  BatchSession& batch() { return batch_; }

  void fillMenus(const Menus& menus) override;
  void rememberLayout() const override {}
  void storeIn(Project& project) const override;
  std::function<void()> readFrom(const Project& project) override;
  std::optional<UnsavedDocument> getUnsavedDocument() override { return saver_.getUnsavedDocument(); }

 signals:
  /// A project has brought a photo or a batch, which should be on show.
  void recalled();

 private:
  enum Page { kWelcome, kEditor, kBatch };
  /// For the photo that is being opened.
  struct OpenOptions {
    std::optional<size_t> face = {};  ///< to select
    bool showEditor = true;
    bool unsaved = false;  ///< its plan has changes that no photo file contains
  };

  QWidget* sidePanel();
  QWidget* welcomePage();
  void connectActions();
  void followSession();
  void correct(const PhotoReport& report, std::optional<size_t> face);
  /// Closes a photo that was opened from the review, after asking about its changes, and calls `then`.
  void leaveReview(const std::function<void()>& then = {});
  void escape();
  void showPage(Page page);
  void refresh();

  Files& files_;
  PhotoSession session_;
  BatchSession batch_;
  PhotoActions actions_;
  PhotoSaver saver_;
  QStackedWidget* pages_;
  QStackedWidget* panels_;
  EditorPage* editor_;
  QLabel* name_;
  QLabel* note_;
  QWidget* back_;
  OpenOptions openOptions_;
  /// The open photo's file, as projects share it.
  mutable std::pair<std::weak_ptr<const OpenPhoto>, std::shared_ptr<const std::string>> stored_;
};

}  // namespace dcts::ui
