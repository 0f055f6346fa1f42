#pragma once

#include <string_view>

#include "io/npy.h"

namespace dcts {

/// A grid of numbers as NumPy, MATLAB, pandas and spreadsheets write it: in Unicode or Latin-1, parted by
/// commas, semicolons, tabs, bars or spaces, with decimal points or commas. Titles above it, comments, and
/// the labels of rows and columns are left out. Throws Error, naming the line.
Array decodeTable(std::string_view bytes);

}  // namespace dcts
