#pragma once

#include <QWidget>
#include <vector>

#include "ui/restore/setup.h"

class QLabel;
class QPushButton;

namespace dcts::ui {

class Files;
class Session;
class Tile;
struct RestoreActions;

/// Where the input comes from, and either how it is degraded or what was imported.
class InputPanel : public QWidget {
  Q_OBJECT

 public:
  InputPanel(Session& session, Files& files, const RestoreActions& actions);

  void chooseFirstSample();

 signals:
  void brushChosen(double width);
  void refused(const QString& message);

 private:
  void choose(const InputPointer& input);
  void refresh();

  Session& session_;
  std::vector<std::pair<InputPointer, Tile*>> samples_;
  InputPointer own_;  ///< the person's latest
  Tile* ownTile_;
  QLabel* name_;
  QLabel* note_;
  QLabel* facts_;
  QPushButton* assumed_;
  QWidget* trying_;
  QWidget* imported_;
};

}  // namespace dcts::ui
