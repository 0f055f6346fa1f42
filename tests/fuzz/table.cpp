// A text table of a kernel.

#include "fuzz.h"
#include "io/text_table.h"

void dcts::fuzz(std::string_view bytes) {
  const Array table = decodeTable(bytes);
  require(table.shape.at(0) * table.shape.at(1) == std::ssize(table.values), "A table fills its shape.");
}
