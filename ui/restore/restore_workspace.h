#pragma once

#include "ui/restore/actions.h"
#include "ui/restore/files.h"
#include "ui/restore/session.h"
#include "ui/support/workspace.h"

class QSplitter;

namespace dcts::ui {

class InputPanel;
class Stage;

/// Input at the left, the picture and its timeline in the middle, the sampler and its scores at the right.
class RestoreWorkspace : public Workspace {
  Q_OBJECT

 public:
  explicit RestoreWorkspace(Runner& runner);
  ~RestoreWorkspace() override;

  /// Restores `file`, or the first sample if there is none or it cannot be read.
  void start(const QString& file);
  Session& session() { return session_; }
  Files& files() { return files_; }

  void fillMenus(const Menus& menus) override;
  void rememberLayout() const override;
  void storeIn(Project& project) const override;
  std::function<void()> readFrom(const Project& project) override;

 private:
  void connectActions();
  void refreshActions();

  Session session_;
  RestoreActions actions_;
  Files files_;
  InputPanel* input_;
  Stage* stage_;
  QSplitter* columns_;
};

}  // namespace dcts::ui
