// A user of the interval library, with the containers and streams of ordinary C++.
#include <bounds.hpp>
#include <map>
#include <sstream>
#include <string>
#include <vector>

using Range = bounds::Interval<double>;

std::string USER(const std::map<std::string, std::vector<double>> &polynomials, double x) {
  std::vector<std::pair<std::string, Range>> values;
  for (const auto &entry : polynomials) {
    Range value{0, 0};
    for (double coefficient : entry.second)
      value = value * bounds::root(x) + Range{coefficient, coefficient};
    values.emplace_back(entry.first, value);
  }
  std::sort(values.begin(), values.end(),
            [](const auto &a, const auto &b) { return a.second.low < b.second.low; });
  std::ostringstream text;
  for (const auto &value : values)
    text << value.first << ": [" << value.second.low << ", " << value.second.high << "]\n";
  return text.str();
}
