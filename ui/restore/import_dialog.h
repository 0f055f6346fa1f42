#pragma once

#include <map>

#include "ui/restore/setup.h"
#include "ui/support/background.h"
#include "ui/widgets/dialog.h"

class QComboBox;
class QFormLayout;
class QLabel;

namespace dcts::ui {

class Banner;
class NumberBox;
class Tile;

/// What an import comes to with the answers so far.
struct ImportReview {
  Import import;
  ImportChoices settled;
  std::vector<Question> questions = {};
  QImage picture = {};
  InputPointer input = {};  ///< null while a question is open, or if the answers do not fit
  QString misfit = {};

  /// Reads the pattern's and the original's files, so keep it off the window's thread. Throws Error.
  static ImportReview of(Import import);
};

/// Shows what was read from a measurement's file, and asks what neither it nor its values settle.
class ImportDialog : public Dialog {
  Q_OBJECT

 public:
  ImportDialog(const ImportReview& first, QWidget* parent);

 signals:
  void imported(const dcts::ui::InputPointer& input);

 private:
  template <class Choice>
  QComboBox* choiceBox(const QString& name, const QStringList& entries,
                       std::optional<Choice> ImportChoices::* field);
  /// Returns where the reason for asking goes.
  QLabel* addRow(const QString& name, QWidget* field);
  /// Null for a number that the shape settles.
  QWidget* parameterField(const Parameter& parameter);
  QWidget* patternField(const Parameter& parameter);
  void showRow(QWidget* field, bool shown);
  QWidget* truthField();
  void review(const std::function<void(Import&)>& change, bool finish = false);
  void display(const ImportReview& review);

  std::shared_ptr<Import> working_;  ///< the background thread's
  Banner* banner_;
  Tile* picture_;
  QFormLayout* form_;
  QComboBox* task_;
  QComboBox* range_;
  QComboBox* centring_;
  QComboBox* scale_;
  NumberBox* noise_;
  QPushButton* truth_;
  QPushButton* dropTruth_;
  QPushButton* accept_;
  std::multimap<Question::Topic, QLabel*> reasons_;
  std::vector<std::function<void(const ImportReview&)>> followers_;  ///< each displays a parameter
  Background background_;
};

}  // namespace dcts::ui
