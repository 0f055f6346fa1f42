#pragma once

#include <deque>
#include <istream>
#include <string>
#include <vector>

namespace dcts {

/// One value of a pickle, as plain data. A call is written down and never made.
struct Pickled {
  enum class Kind {
    Other,       ///< None, a float, or anything else that no tensor is made of
    Boolean,     ///< `number`
    Integer,     ///< `number`
    Text,        ///< `text`
    Sequence,    ///< `items`
    Dictionary,  ///< `items` are key, value, key, value, ...
    Name,        ///< `text` is a class or function, such as "torch.FloatStorage"
    Call,        ///< `text` is called with `items`
    Reference,   ///< a persistent id; `items` describe something stored outside the pickle
  };

  Kind kind = Kind::Other;
  int64_t number = 0;
  std::string text = {};
  std::vector<const Pickled*> items = {};

  /// Item `index`. Throws Error unless it exists and is of this kind.
  const Pickled& item(size_t index, Kind wanted) const;
};

/// Reads one pickle of protocol 2 to 5, and executes nothing. Classes and functions are only names. Throws
/// Error if it is truncated or corrupt.
class Pickle {
 public:
  explicit Pickle(std::istream& in);
  Pickle(const Pickle&) = delete;
  Pickle& operator=(const Pickle&) = delete;

  const Pickled& root() const { return *root_; }
  const std::deque<Pickled>& values() const { return values_; }

 private:
  std::deque<Pickled> values_;
  const Pickled* root_;
};

}  // namespace dcts
