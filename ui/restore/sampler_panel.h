#pragma once

#include <QWidget>
#include <vector>

class QComboBox;
class QLabel;
class QPushButton;

namespace dcts {
struct Option;
}

namespace dcts::ui {

class NumberBox;
class Session;
class SettingSlider;
struct RestoreActions;

/// The sampler and its preset, a slider for each of its options(), the cost of a run, and Restore and Save.
class SamplerPanel : public QWidget {
  Q_OBJECT

 public:
  SamplerPanel(Session& session, const RestoreActions& actions);

 signals:
  void refused(const QString& message);

 private:
  QLayout* presetRow();
  QWidget* sliderFor(const Option& option);
  QLayout* seedRow(QWidget* more);
  QLayout* solverRow();
  void refresh();
  QString status() const;

  Session& session_;
  QComboBox* sampler_;
  QComboBox* preset_;
  QPushButton* reset_;
  NumberBox* seed_;
  QComboBox* solver_;
  QWidget* solverPart_ = nullptr;
  QLabel* status_;
  QPushButton* restore_;
  QPushButton* stop_;
  std::vector<std::pair<const Option*, SettingSlider*>> sliders_;
};

}  // namespace dcts::ui
