#include "engine/formats/pickle.h"

#include <algorithm>
#include <map>

#include "base/error.h"

namespace dcts {
namespace {

using Kind = Pickled::Kind;

constexpr const char* kDamagedPickle = "its index of tensors is damaged";
// A checkpoint with its optimizer's state has some 100,000 of each.
constexpr size_t kMostInstructions = 4'000'000, kMostCopiedItems = 16'000'000;
// Texts that lead to weights are short. The rest of a longer one is passed over.
constexpr uint64_t kMostTextBytes = 1024;

/// The pickle's stack machine. The instructions have the names of Python's pickletools.
class PickleMachine {
 public:
  PickleMachine(std::istream& in, std::deque<Pickled>& values) : in_(in), values_(values) {}

  const Pickled* run() {
    for (size_t count = 0; count < kMostInstructions && copied_ < kMostCopiedItems; ++count) {
      const auto code = uint8_t(integer(1));
      if (code == '.') return pop();  // STOP
      if (!pushScalar(code) && !compose(code) && !keepBooks(code)) throw Error(kDamagedPickle);
    }
    throw Error("its index of tensors is far larger than any checkpoint's");
  }

 private:
  bool pushScalar(uint8_t code) {
    switch (code) {
      case 'N':
        return push({});  // NONE
      case 0x88:          // NEWTRUE
      case 0x89:
        return push({Kind::Boolean, code == 0x88 ? 1 : 0});  // NEWFALSE
      case 'I':                                              // INT
      case 'L':
        return push({.text = line()});  // LONG
      case 0x8b:
        return push({.text = bytes(integer(4))});  // LONG4
      case 0x8d:                                   // BINUNICODE8
      case 0x8e:                                   // BINBYTES8
      case 0x96:
        return push({Kind::Text, 0, bytes(integer(8))});  // BYTEARRAY8
      case 'G':
        return push({.text = bytes(8)});  // BINFLOAT
      case 'K':
        return push({Kind::Integer, int64_t(integer(1))});  // BININT1
      case 'M':
        return push({Kind::Integer, int64_t(integer(2))});  // BININT2
      case 'J':
        return push({Kind::Integer, int32_t(integer(4))});  // BININT
      case 0x8a:
        return pushLong(int(integer(1)));  // LONG1
      case 'U':                            // SHORT_BINSTRING
      case 'C':                            // SHORT_BINBYTES
      case 0x8c:
        return push({Kind::Text, 0, bytes(integer(1))});  // SHORT_BINUNICODE
      case 'T':                                           // BINSTRING
      case 'B':                                           // BINBYTES
      case 'X':
        return push({Kind::Text, 0, bytes(integer(4))});  // BINUNICODE
      case 'c': {                                         // GLOBAL
        const std::string module = line();
        return pushName(module + "." + line());
      }
      case 0x93: {  // STACK_GLOBAL
        const auto parts = popLast(2);
        return pushName(parts[0]->text + "." + parts[1]->text);
      }
      default:
        return false;
    }
  }

  bool compose(uint8_t code) {
    switch (code) {
      case '}':
        return push({Kind::Dictionary});  // EMPTY_DICT
      case ']':                           // EMPTY_LIST
      case ')':                           // EMPTY_TUPLE
      case 0x8f:
        return push({Kind::Sequence});  // EMPTY_SET
      case 0x85:                        // TUPLE1 to TUPLE3
      case 0x86:
      case 0x87:
        return push({.kind = Kind::Sequence, .items = popLast(code - 0x84)});
      case 't':  // TUPLE
      case 'o':  // OBJ
      case 0x91:
        return push({.kind = Kind::Sequence, .items = popMarked()});  // FROZENSET
      case 'a':
        return extend(popLast(1));  // APPEND
      case 's':
        return setItems(popLast(2));  // SETITEM
      case 'u':
        return setItems(popMarked());  // SETITEMS
      case 'e':                        // APPENDS
      case 0x90:
        return extend(popMarked());  // ADDITEMS
      case 'Q':
        return push({.kind = Kind::Reference, .items = pop()->items});  // BINPERSID
      case 0x92:                                                        // NEWOBJ_EX
        pop();                                                          // the keyword arguments
        [[fallthrough]];
      case 'R':     // REDUCE
      case 0x81: {  // NEWOBJ
        const auto call = popLast(2);
        if (call[0]->kind != Kind::Name) return push({});
        if (call[0]->text == "collections.OrderedDict") return push(dictionaryOf(*call[1]));
        return push({Kind::Call, 0, call[0]->text, call[1]->items});
      }
      default:
        return false;
    }
  }

  bool keepBooks(uint8_t code) {
    switch (code) {
      case 0x80:
        bytes(1);
        return true;  // PROTO
      case 0x95:
        bytes(8);
        return true;  // FRAME
      case '0':       // POP
      case 'b':
        pop();
        return true;  // BUILD: an object's state, of no use here
      case '1':
        popMarked();
        return true;  // POP_MARK
      case '(':
        marks_.push_back(stack_.size());
        return true;  // MARK
      case 'q':
        return remember(integer(1));  // BINPUT
      case 'r':
        return remember(integer(4));  // LONG_BINPUT
      case 0x94:
        return remember(memo_.size());  // MEMOIZE
      case 'h':
        return recall(integer(1));  // BINGET
      case 'j':
        return recall(integer(4));  // LONG_BINGET
      default:
        return false;
    }
  }

  std::string bytes(uint64_t count) {
    std::string read(std::min(count, kMostTextBytes), '\0');
    const auto rest = std::streamsize(std::min<uint64_t>(count - read.size(), INT64_MAX - 1));
    if (!in_.read(read.data(), std::ssize(read)) || (rest > 0 && in_.ignore(rest).gcount() != rest))
      throw Error("it is cut short");
    return read;
  }

  uint64_t integer(int size) {
    uint64_t value = 0;
    bytes(size).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  std::string line() {
    std::string read;
    for (char letter = char(integer(1)); letter != '\n'; letter = char(integer(1))) {
      read += letter;
      if (read.size() > kMostTextBytes) throw Error(kDamagedPickle);
    }
    return read;
  }

  bool push(Pickled value) {
    copied_ += value.items.size();
    stack_.push_back(&values_.emplace_back(std::move(value)));
    return true;
  }

  bool pushLong(int size) {
    const uint64_t bits = integer(size);
    if (size == 0 || size >= 8) return push({size > 8 ? Kind::Other : Kind::Integer, int64_t(bits)});
    return push({Kind::Integer, int64_t(bits << (64 - 8 * size)) >> (64 - 8 * size)});
  }

  bool pushName(std::string name) {
    constexpr size_t kLongestName = 100;
    name.resize(std::min(name.size(), kLongestName));
    std::ranges::replace_if(name, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return push({Kind::Name, 0, std::move(name)});
  }

  /// Python 2 passed an OrderedDict its pairs. Python 3 sets them afterwards.
  Pickled dictionaryOf(const Pickled& arguments) {
    Pickled dictionary{Kind::Dictionary};
    if (arguments.items.empty()) return dictionary;
    copied_ += arguments.items[0]->items.size();
    for (const Pickled* pair : arguments.items[0]->items)
      if (pair->items.size() == 2)
        dictionary.items.insert(dictionary.items.end(), pair->items.begin(), pair->items.end());
    return dictionary;
  }

  Pickled* top() const {
    if (stack_.empty()) throw Error(kDamagedPickle);
    return stack_.back();
  }

  const Pickled* pop() { return popLast(1)[0]; }

  std::vector<const Pickled*> popLast(size_t count) {
    if (count > stack_.size()) throw Error(kDamagedPickle);
    std::vector<const Pickled*> last(stack_.end() - ptrdiff_t(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return last;
  }

  std::vector<const Pickled*> popMarked() {
    if (marks_.empty()) throw Error(kDamagedPickle);
    const size_t mark = marks_.back();
    marks_.pop_back();
    return popLast(stack_.size() - mark);
  }

  bool extend(const std::vector<const Pickled*>& items) {
    top()->items.insert(top()->items.end(), items.begin(), items.end());
    return true;
  }

  /// An object that takes items, such as a defaultdict, is a dictionary.
  bool setItems(const std::vector<const Pickled*>& items) {
    if (top()->kind == Kind::Call) *top() = {Kind::Dictionary};
    return extend(items);
  }

  bool remember(uint64_t slot) {
    memo_[slot] = top();
    return true;
  }

  bool recall(uint64_t slot) {
    if (!memo_.contains(slot)) return false;
    stack_.push_back(memo_[slot]);
    return true;
  }

  std::istream& in_;
  std::deque<Pickled>& values_;
  std::vector<Pickled*> stack_;
  std::vector<size_t> marks_;
  std::map<uint64_t, Pickled*> memo_;
  size_t copied_ = 0;
};

}  // namespace

const Pickled& Pickled::item(size_t index, Kind wanted) const {
  if (index >= items.size() || items[index]->kind != wanted) throw Error(kDamagedPickle);
  return *items[index];
}

Pickle::Pickle(std::istream& in) : root_(PickleMachine(in, values_).run()) {}

}  // namespace dcts
