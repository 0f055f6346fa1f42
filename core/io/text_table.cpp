#include "io/text_table.h"

#include <QRegularExpression>
#include <QStringDecoder>
#include <algorithm>
#include <optional>

#include "base/error.h"

namespace dcts {
namespace {

constexpr size_t kMaxTableBytes = size_t(32) << 20;
constexpr int kMaxTableSide = 4096;
constexpr char16_t kEndOfDosFile = 0x1a;

struct TableRow {
  int line;
  QStringList cells;
};

void requireFewCells(qsizetype count) {
  if (count > kMaxTableSide)
    throw Error(text("The table is over the limit of ", kMaxTableSide, " rows or columns."));
}

std::optional<double> numberIn(QString cell) {
  bool valid = false;
  const double value = cell.replace(',', '.').replace(u'−', '-').toDouble(&valid);
  return valid ? std::optional(value) : std::nullopt;
}

/// What parts the cells of one line. Commas do only where nothing else does: otherwise they are decimal.
QChar separatorOf(const QString& line) {
  static const QRegularExpression kSpacedNumbers("[^, ] +[^, ]");
  for (const QChar separator : {u';', u'\t', u'|'})
    if (line.contains(separator)) return separator;
  return line.contains(kSpacedNumbers) ? ' ' : ',';
}

QStringList cellsOf(const QString& line) {
  const QChar separator = separatorOf(line);
  QStringList cells{""};
  bool quoted = false;
  for (const QChar character : line) {
    if (character == '"')
      quoted = !quoted;
    else if (character != separator || quoted)
      cells.last() += character;
    else if (separator != ' ' || !cells.last().isEmpty())
      cells.append("");
    requireFewCells(cells.size() - 1);
  }
  for (QString& cell : cells) cell = cell.trimmed();
  if (separator == ' ') cells.removeAll("");
  while (!cells.isEmpty() && cells.last().isEmpty()) cells.removeLast();
  return cells;
}

/// Words, with too few numbers among them to be a damaged row of a table that is `width` wide.
bool isTitle(const TableRow& row, qsizetype width) {
  static const QRegularExpression kNumber(R"((?<![\w.])\.?\d)");
  const auto isWord = [](const QString& cell) { return !cell.isEmpty() && !numberIn(cell); };
  return std::ranges::any_of(row.cells, isWord) &&
         row.cells.join(' ').count(kNumber) < std::max<qsizetype>(width - 1, 1);
}

/// With \n for every line end, and a space for every kind of space.
QString textOf(std::string_view bytes) {
  const QByteArrayView view(bytes.data(), qsizetype(bytes.size()));
  auto encoding = QStringConverter::encodingForData(view);
  if (!encoding && bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0))
    encoding = bytes[0] == 0 ? QStringConverter::Utf16BE : QStringConverter::Utf16LE;
  QStringDecoder decoder(encoding.value_or(QStringConverter::Utf8));
  QString content = decoder(view);
  if (decoder.hasError() && !encoding) content = QString::fromLatin1(view);
  if (content.contains(QChar::Null)) throw Error("This is not an array, a picture, or a table of text.");
  for (QChar& letter : content.replace("\r\n", "\n"))
    if (letter == '\r' || letter == QChar::LineSeparator)
      letter = '\n';
    else if (letter.category() == QChar::Separator_Space || letter == QChar::ByteOrderMark ||
             letter == kEndOfDosFile)
      letter = ' ';
  // Patterns are slow where they match millions of times.
  constexpr int kMostMarks = 100'000;
  for (const char mark : {'\n', '[', ']'})
    if (content.count(mark) > kMostMarks) throw Error("The file has too many lines or brackets for a table.");
  return content;
}

/// Where the numbers are a list in brackets, as in Python, JSON or MATLAB, its rows need not be its lines.
QString withARowPerLine(const QString& content) {
  static const QRegularExpression kOpening(R"(\[[\s\[]{0,99}[-+−.\d])"), kSemicolon(R"(;[ \t]*\n?)"),
      kRowEnd(R"(\],?)"), kLaterNumber(R"((?<![\w:])\d)");
  const qsizetype start = content.indexOf(kOpening), end = content.lastIndexOf(']');
  if (start < 0 || end < start || content.indexOf(kLaterNumber, end) >= 0) return content;
  requireFewCells(content.count(';'));
  QString list = content.mid(start + 1, end - start - 1);
  if (list.contains('['))
    list = list.simplified().replace(kRowEnd, "\n");
  else
    list.replace(kSemicolon, "\n");
  return QString(content.first(start).count('\n'), '\n') + list;
}

/// Without comments and empty lines.
std::vector<TableRow> rowsOf(QString content) {
  // A spreadsheet's #DIV/0! or #N/A is no comment.
  static const QRegularExpression kComment(R"((?m)^[ \t]*%.*|(^|[ \t])#(?![A-Z/0]+[!?]|N/A).*)"),
      kDecoration(R"([\[\]]|;[\s\]]*$)");
  std::vector<TableRow> rows;
  int number = 0;
  for (QString line : withARowPerLine(content.remove(kComment)).split('\n')) {
    TableRow row{++number, cellsOf(line.remove(kDecoration))};
    if (!row.cells.isEmpty()) rows.push_back(std::move(row));
    requireFewCells(std::ssize(rows));
  }
  return rows;
}

/// Whether the cells count up from 0 or 1, as labels do. A short run may as well be data.
bool countsUp(const QStringList& cells, qsizetype shortest) {
  const int first = cells.value(0) == "1" ? 1 : 0;
  for (int i = 0; i < cells.size(); ++i)
    if (cells[i] != QString::number(first + i)) return false;
  return cells.size() >= shortest;
}

QStringList firstColumn(const std::vector<TableRow>& rows) {
  QStringList column;
  for (const TableRow& row : rows) column.append(row.cells.value(0));
  return column;
}

/// Also drops the titles above the numbers.
void dropLabels(std::vector<TableRow>& rows) {
  const auto isData = [&](const TableRow& row) { return !isTitle(row, rows.back().cells.size()); };
  constexpr ptrdiff_t kMostTitles = 200;
  const auto lastChance = rows.begin() + std::min(std::ssize(rows), kMostTitles);
  const auto data = std::find_if(rows.begin(), lastChance, isData);
  if (data == lastChance) throw Error("The file holds no table of numbers.");
  // Above the rows' labels stands a blank, or nothing.
  const auto sparesCorner = [&](const QStringList& heads) {
    const qsizetype width = rows.back().cells.size();
    return heads.size() == width - 1 || (heads.size() == width && heads.front().isEmpty());
  };
  bool labelled = data != rows.begin() && sparesCorner(data[-1].cells);
  rows.erase(rows.begin(), data);

  const auto dropFirstColumn = [&] {
    for (TableRow& row : rows) row.cells.removeFirst();
  };
  while (firstColumn(rows).join("").isEmpty()) dropFirstColumn();
  const QStringList top = rows.front().cells;
  const bool cornerIsBlank =
      top.front().isEmpty() ? countsUp(top.mid(1), 1) : sparesCorner(top) && countsUp(top, 3);
  const bool headsASquare = top.front() == "0" && top.size() == std::ssize(rows) - 1;
  if (rows.size() > 1 && (cornerIsBlank || countsUp(top, headsASquare ? 3 : 4))) rows.erase(rows.begin());
  labelled = cornerIsBlank || (labelled && rows.front().cells.size() == std::ssize(rows) + 1);
  if (rows.front().cells.size() > 1 && countsUp(firstColumn(rows), labelled ? 1 : 4)) dropFirstColumn();
}

}  // namespace

Array decodeTable(std::string_view bytes) {
  if (bytes.size() > kMaxTableBytes)
    throw Error(text("The table is over the limit of ", kMaxTableBytes >> 20, " MB."));
  std::vector<TableRow> rows = rowsOf(textOf(bytes));
  dropLabels(rows);

  const TableRow& first = rows.front();
  Array table{{int64_t(rows.size()), first.cells.size()}, {}};
  for (const TableRow& row : rows) {
    for (const QString& cell : row.cells) {
      const auto number = numberIn(cell);
      if (!number)
        throw Error(
            text("Line ", row.line, " has \"", cell.left(40).toStdString(), "\" where a number is due."));
      table.values.push_back(float(*number));
    }
    if (row.cells.size() != first.cells.size())
      throw Error(text("Line ", row.line, " has ", row.cells.size(), " numbers, but line ", first.line,
                       " has ", first.cells.size(), "."));
  }
  return table;
}

}  // namespace dcts
