#pragma once

#include <QWidget>
#include <functional>
#include <optional>

class QMenu;

namespace dcts {
class Project;
}

namespace dcts::ui {

struct Menus {
  QMenu* file;
  QMenu* edit;
  QMenu* run;
  QMenu* view;
};

/// Changes that can be saved as a file of their own, such as a photo, as well as in a project.
struct UnsavedDocument {
  QString name;
  QString saveLabel;
  std::function<void(const std::function<void()>& onSaved)> save;
};

/// One page of the window. Its window title names its tab.
class Workspace : public QWidget {
  Q_OBJECT

 public:
  /// Adds its entries to the emptied menus, each time that it comes to the front.
  virtual void fillMenus(const Menus& menus) = 0;
  /// Stores its layout in QSettings, for its constructor to find at the next start.
  virtual void rememberLayout() const = 0;

  /// Adds its work to a project (jobs/project/project.h), under a key of its own in Project::parts. It is
  /// called after every edit, for crash recovery, so it must be quick: share what is large, and copy nothing.
  virtual void storeIn(Project& /*project*/) const {}
  /// Reads its part, which may be absent, and changes nothing: it throws if the part is damaged. What it
  /// returns is called once all parts are sound, in the order of the tabs, to put the work in place.
  virtual std::function<void()> readFrom(const Project& /*project*/) { return {}; }
  virtual std::optional<UnsavedDocument> getUnsavedDocument() { return {}; }

 signals:
  /// The person has changed what storeIn() stores.
  void edited();
  /// What storeIn() stores has changed, but that counts as unsaved work only if a project file is open.
  void stateChanged();
  /// The edits are now saved in a file of another kind, such as a photo, or were discarded.
  void savedOtherwise();
  /// News that holds until the person moves on.
  void remarked(const QString& message);
  void failed(const QString& message);
  /// The person has asked for something new, so the last error is out of date.
  void movedOn();
};

}  // namespace dcts::ui
