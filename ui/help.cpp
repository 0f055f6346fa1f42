#include "ui/help.h"

#include <QDialog>
#include <QFormLayout>

#include "ui/widgets/controls.h"

namespace dcts::ui {
namespace {

void showTable(QWidget* parent, const QString& title,
               std::initializer_list<std::pair<QString, QString>> rows) {
  auto* dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  auto* table = new QFormLayout;
  table->setHorizontalSpacing(space::kWide);
  for (const auto& [term, meaning] : rows) table->addRow(label(term, Type::Strong), label(meaning));
  QPushButton* close = button("Close");
  close->setDefault(true);
  QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::accept);
  dialog->setLayout(column({table, row({kStretch, close})}, space::kWide));
  dialog->layout()->setContentsMargins(QMargins() + space::kWide);
  dialog->open();
}

}  // namespace

void showKeys(QWidget* parent) {
  showTable(parent, "Keys and mouse",
            {{"Hold B", "Show the input alone"},
             {"J, K, L", "Step back, play or pause, step forward"},
             {"Drag, or ← →", "Move the divider on the picture"},
             {"Wheel, or double-click", "Zoom all views"},
             {"Drag, or Shift and arrows", "Pan, when zoomed in"},
             {"Click a small picture", "Put it on its side of the divider"},
             {"Z, M", "On a photo: zoom to 100%, and hide or show the marks"},
             {"Hold O", "In Explore, show the original"},
             {"Space, or double-click", "In Explore, enlarge a cell"},
             {"P", "In Explore, pin a run to compare"},
             {"Double-click a slider", "Back to its marked default"}});
}

void showAbout(QWidget* parent) {
  showTable(parent, "About DCTS Studio",
            {{"DCTS Studio", "Version " DCTS_VERSION ". Your pictures never leave this computer."},
             {"Method",
              "Qi Yu, Hanlin Wu and Xiaohui Sun, arXiv 2609.14596:\n"
              "Direct Conditional Transition Sampling for Diffusion Inverse Problems"},
             {"Licence", "GNU GPL, version 3. Each prior has its own terms, shown where you choose it."},
             {"Built with", "Qt, QCustomPlot, LibTorch, OpenCV and MediaPipe's face models"}});
}

}  // namespace dcts::ui
