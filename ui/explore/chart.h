#pragma once

// A plot as plain data, so that the window and the exports draw the same. Names and labels are HTML.

#include <QStringList>
#include <optional>
#include <vector>

namespace dcts::ui {

struct ChartAxis {
  QString label;
  bool logarithmic = false;
  bool reversed = false;
  double leastSpan = 0;                                ///< so that a flat curve looks flat
  std::vector<std::pair<double, QString>> ticks = {};  ///< in plain text; round numbers if there are none
  std::vector<double> covers = {};                     ///< values that it spans even without points there
};

struct ChartPoint {
  double x;
  double y;
  double error = 0;
  int cell = -1;  ///< what a click on it chooses
};

struct ChartSeries {
  QString name;
  std::vector<ChartPoint> points;
};

struct Chart {
  enum class Kind {
    Lines,
    JoinedDots,
    Dots,
    HeatMap,  ///< each series is a row; a point's x is its column, and its y the value
  };

  Kind kind = Kind::Lines;
  QString title = {};
  QStringList notes = {};  ///< printed under an export
  ChartAxis x = {};
  ChartAxis y = {};
  std::vector<ChartSeries> series = {};
  std::optional<double> target = {};  ///< a dashed line
  QString targetName = {};
  int decimals = 2;  ///< of a heat map's numbers
  int chosenCell = -1;

  bool empty() const;
};

/// Its points as CSV.
std::string chartTable(const Chart& chart);
/// On white, with its title and notes.
QImage chartPicture(const Chart& chart);
QByteArray chartPdf(const Chart& chart);

}  // namespace dcts::ui
