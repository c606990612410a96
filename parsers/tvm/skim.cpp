#include "skim.h"

#include <simdjson.h>

namespace Layerscope::Tvm {
namespace {

namespace ondemand = simdjson::ondemand;
using simdjson::SUCCESS;

bool hashTask(ondemand::value &input, int taskItems, Measurement &measurement)
{
    const char *start = input.raw_json_token().data();
    ondemand::array array;
    if (input.get_array().get(array) != SUCCESS)
        return false;
    const char *end = start;
    int index = 0;
    for (auto element : array) {
        ondemand::value value;
        std::string_view text;
        if (std::move(element).get(value) != SUCCESS)
            return false;
        if (index++ == taskItems)
            break;
        text = value.raw_json_token();
        if (text.front() == '[' && simdjson::to_json_string(value).get(text) != SUCCESS)
            return false;
        end = text.data() + text.size();
    }
    measurement.task = std::hash<std::string_view>()({start, end});
    return index > 0;
}

bool readCosts(ondemand::value &costs, double &meanS)
{
    ondemand::array array;
    if (costs.get_array().get(array) != SUCCESS)
        return false;
    int count = 0;
    for (auto element : array) {
        double seconds = 0;
        if (element.get_double().get(seconds) != SUCCESS || seconds < 0)
            return false;
        meanS += seconds;
        ++count;
    }
    meanS /= std::max(count, 1);
    return count > 0;
}

bool readResult(ondemand::value &result, Measurement &measurement)
{
    ondemand::array array;
    if (result.get_array().get(array) != SUCCESS)
        return false;
    double meanS = 0;
    int64_t error = 0;
    double spentS = 0;
    int index = 0;
    for (auto element : array) {
        ondemand::value value;
        if (std::move(element).get(value) != SUCCESS || (index == 0 && !readCosts(value, meanS))
            || (index == 1 && value.get_int64().get(error) != SUCCESS)
            || (index == 2 && value.get_double().get(spentS) != SUCCESS))
            return false;
        ++index;
    }
    const auto read = measurementOf(meanS, error, spentS, measurement.task);
    if (read)
        measurement = *read;
    return read && index == 4;
}

} // namespace

std::optional<Measurement> skimRecord(QByteArrayView text, int taskItems)
{
    thread_local ondemand::parser parser;
    ondemand::document document;
    ondemand::object object;
    if (parser.iterate(text.data(), text.size(), text.size() + JsonParser::padding).get(document)
            != SUCCESS
        || document.get_object().get(object) != SUCCESS)
        return std::nullopt;

    Measurement measurement;
    bool hasTask = false;
    bool hasResult = false;
    for (auto member : object) {
        ondemand::field field;
        if (std::move(member).get(field) != SUCCESS)
            return std::nullopt;
        const std::string_view key(field.key().raw(), JsonParser::padding);
        if (key.starts_with("i\"") || key.starts_with("input\""))
            hasTask = hashTask(field.value(), taskItems, measurement);
        else if (key.starts_with("r\"") || key.starts_with("result\""))
            hasResult = readResult(field.value(), measurement);
        if (!document.is_alive())
            return std::nullopt;
    }
    const bool isAtEnd = document.current_location().error() == simdjson::OUT_OF_BOUNDS;
    return hasTask && hasResult && isAtEnd ? std::optional(measurement) : std::nullopt;
}

} // namespace Layerscope::Tvm
