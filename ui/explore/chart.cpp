#include "ui/explore/chart.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QTextDocumentFragment>

#include "io/csv.h"
#include "jobs/picture_notes.h"
#include "ui/explore/chart_plot.h"

namespace dcts::ui {
namespace {

constexpr QSize kPrintSize(640, 460);

std::string plainCell(const QString& html) {
  return csvText(QTextDocumentFragment::fromHtml(html).toPlainText().toStdString());
}

void printChart(const Chart& chart, QPaintDevice& device, double scale, bool vectors) {
  ChartPlot plot(ChartPlot::Medium::Print);
  plot.resize(kPrintSize);
  plot.display(chart);
  QCPPainter painter(&device);
  painter.setMode(QCPPainter::pmVectorized, vectors);
  painter.setMode(QCPPainter::pmNonCosmetic);
  painter.scale(scale, scale);
  plot.toPainter(&painter, kPrintSize.width(), kPrintSize.height());
}

}  // namespace

bool Chart::empty() const {
  return std::ranges::all_of(series, [](const ChartSeries& each) { return each.points.empty(); });
}

std::string chartTable(const Chart& chart) {
  const auto number = [](double value) { return QString::number(value, 'g', 7).toStdString(); };
  const std::string notes = plainCell(chart.notes.join(' '));
  std::string table = "series," + plainCell(chart.x.label) + ',' +
                      plainCell(chart.kind == Chart::Kind::HeatMap ? chart.title : chart.y.label) +
                      ",error,notes\n";
  for (const ChartSeries& series : chart.series)
    for (const ChartPoint& point : series.points) {
      const auto tick = std::ranges::find(chart.x.ticks, point.x, &std::pair<double, QString>::first);
      table += plainCell(series.name) + ',' +
               (tick == chart.x.ticks.end() ? number(point.x) : csvText(tick->second.toStdString())) + ',' +
               number(point.y) + ',' + (point.error > 0 ? number(point.error) : "") + ',' + notes + '\n';
    }
  return table;
}

QImage chartPicture(const Chart& chart) {
  constexpr int kScale = 3;
  QImage image(kPrintSize * kScale, QImage::Format_RGB32);
  image.fill(Qt::white);
  printChart(chart, image, kScale, false);
  return image;
}

QByteArray chartPdf(const Chart& chart) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setCreator(kSoftware);
  writer.setResolution(72);
  writer.setPageSize(QPageSize(kPrintSize, {}, QPageSize::ExactMatch));
  writer.setPageMargins({});
  printChart(chart, writer, 1, true);
  return buffer.data();
}

}  // namespace dcts::ui
