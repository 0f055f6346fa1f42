#pragma once

#include <QObject>
#include <functional>

#include "jobs/history.h"
#include "jobs/sheet.h"

class QWidget;

namespace dcts::ui {

/// One of Explore's three pages. It fills each of the workspace's columns, which then own those widgets.
class ExplorePage : public QObject {
  Q_OBJECT

 public:
  struct Columns {
    QWidget* controls;
    QWidget* stage;
    QWidget* details;
  };

  virtual Columns columns() const = 0;
  /// A page that is not on show starts nothing.
  virtual void setShown(bool shown) = 0;

  /// The run that Pin, Copy and Save act on, or null.
  virtual RecordPointer chosen() const = 0;
  /// That of the pictures on show, or null.
  virtual std::shared_ptr<const Measurement> measurement() const = 0;
  /// While not null, it stands in for the pictures.
  virtual void setCover(const QImage& cover, const QString& caption) = 0;

  virtual bool hasResults() const = 0;
  /// These need hasResults(). What they return may run on any thread.
  virtual std::function<Sheet()> sheet() const = 0;
  virtual std::function<std::string()> table() const = 0;
  /// The start of a name to export under.
  virtual QString exportName() const = 0;

 signals:
  void changed();
  /// The person wants the chosen run's settings.
  void activated();
  void failed(const QString& message);
};

}  // namespace dcts::ui
