#pragma once

#include <QListView>

#include "ui/photo/batch_session.h"

namespace dcts::ui {

/// A card for each face of a batch, before and after, doubtful ones first.
class ReviewGrid : public QListView {
  Q_OBJECT

 public:
  explicit ReviewGrid(BatchSession& batch);

 signals:
  void chosen(const dcts::PhotoReport& report, std::optional<size_t> face);

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  class Cards;
  class CardPainter;

  void choose(const QModelIndex& index);

  Cards* cards_;
};

}  // namespace dcts::ui
