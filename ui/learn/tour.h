#pragma once

#include <QWidget>
#include <span>

#include "jobs/learn/state.h"

class QPushButton;

namespace dcts::ui {

struct TourStop {
  QString title;  ///< prose, like words
  QString words;  ///< two sentences on what to look at
  /// Changes the default state into this stop's scene, which is then played.
  void (*setUp)(learn::LearnState&);
};

std::span<const TourStop> tourStops();

/// A stop's words under the scene, in type that grows with the window. Hidden between tours.
class TourCard : public QWidget {
  Q_OBJECT

 public:
  TourCard();

  /// Past either end, the tour is over.
  void goTo(int stop);
  /// -1 between tours.
  int stop() const { return stop_; }

 signals:
  void arrived(const dcts::ui::TourStop& stop);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  double typeSize() const { return std::max(width() / 62.0, 14.0); }

  int stop_ = -1;
  QPushButton* back_;
  QPushButton* next_;
};

}  // namespace dcts::ui
