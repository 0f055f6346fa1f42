#pragma once

#include <map>
#include <vector>

#include "ui/support/runner.h"
#include "ui/widgets/dialog.h"

class QComboBox;
class QLabel;

namespace dcts::ui {

class Banner;
class PriorCard;

/// Chooses the runner's prior: from the catalogue, or a file. Downloads go on while it is closed.
class PriorDialog : public Dialog {
  Q_OBJECT

 public:
  PriorDialog(Runner& runner, QWidget* parent);

  /// Loads the prior that was in use last time, or else the bundled one.
  void useRemembered();
  /// Loads a prior that saved work asks for, unless it is in use.
  void useSaved(const Prior& prior);
  /// Times are given for runs of this many denoiser calls.
  void setCallsPerFace(int calls);
  /// For the header: the prior's name, and how far a download is.
  QString summary() const;

 signals:
  void summaryChanged();
  /// Only while closed. When open, it shows errors itself.
  void failed(const QString& message);

 private:
  QWidget* filePart();
  void use(const QString& nameOrFile);
  void adoptLoaded();
  void refuse(const QString& message);
  void report(const QString& message);
  void refresh();

  Runner& runner_;
  Banner* banner_;
  std::vector<PriorCard*> cards_;
  QLabel* basis_;
  QLabel* fileName_;
  QComboBox* prediction_;
  QComboBox* schedule_;
  QPushButton* useFile_;
  QWidget* fileDetails_ = nullptr;
  QString file_;
  QString wanted_;
  int calls_ = 0;
  std::map<std::string, double, std::less<>> secondsPerCall_;  ///< of the catalogue priors that have run
  std::optional<double> secondsPerGflop_;
};

}  // namespace dcts::ui
