#pragma once

#include "json.h"
#include "linereader.h"
#include "pipeline.h"

namespace Layerscope {

// Whether `test` holds for one of the first JSON lines in `head`. For probing.
bool anyJsonLine(QByteArrayView head, const std::function<bool(Json)> &test);

// A block of a file with one JSON value per line. It skips comments and other text, and accepts
// values that a tool such as jq has spread over several lines.
class JsonLineBlock
{
public:
    JsonLineBlock(QByteArray text, char lineEnd);
    static qsizetype findBorder(QByteArrayView text, char lineEnd);

    // Calls `take` with each value and its strict JSON text, which lasts as long as the block.
    // `take` returns false for a value that is no record. Places count from the block's start.
    // `takeUnparsed` gets each line first, and returns true if it needs no parsing.
    void scan(const std::function<bool(Json, const Line &)> &take,
              const std::function<bool(const Line &)> &takeUnparsed = {});
    // Reports what scan() skipped, given the block's place. Returns the next block's place.
    Place report(Input &input, Place start) const;
    static Place placeInFile(Place inBlock, Place start)
    {
        return {start.line + inBlock.line, start.offset + inBlock.offset};
    }

private:
    enum class Problem { OtherText, Damaged, TooDeep, CutOff, NoRecord };

    std::optional<Json> recover(JsonParser &parser, Line &line);

    QByteArray m_text;
    char m_lineEnd;
    QList<QByteArray> m_repairedLines;
    QList<std::pair<Problem, Place>> m_problems;
    Place m_end;
};

// Streams a file of JSON lines. `decode` maps a Json to an optional record; it runs on several
// threads, and must not keep the Json. `consume` gets each record and its line, in file order.
// `skim` is a shortcut that is tried first, on the padded text; if it gives nothing, `decode` runs.
// Each block gets a copy of it, which may remember the block's earlier lines.
template<typename Skim, typename Decode, typename Consume>
void readJsonLines(Input &input, Skim skim, Decode decode, Consume consume)
{
    using Record = std::invoke_result_t<Decode, Json>::value_type;
    struct Batch
    {
        JsonLineBlock block;
        std::vector<std::pair<Record, Line>> records;
    };

    const char lineEnd = lineEndOf(input.head());
    BlockReader blocks(
        input, [=](QByteArrayView text) { return JsonLineBlock::findBorder(text, lineEnd); });
    Place start{1, 0};
    processInOrder(
        [&] { return blocks.next(); },
        [&](QByteArray text) {
            Batch batch{JsonLineBlock(std::move(text), lineEnd)};
            const auto keep = [&](std::optional<Record> record, const Line &line) {
                if (record)
                    batch.records.emplace_back(std::move(*record), line);
                return record.has_value();
            };
            batch.block.scan(
                [&](Json value, const Line &line) { return keep(decode(value), line); },
                [&, skim](const Line &line) mutable { return keep(skim(line.bytes), line); });
            return batch;
        },
        [&](Batch batch) {
            for (auto &[record, line] : batch.records) {
                line.place = JsonLineBlock::placeInFile(line.place, start);
                consume(record, line);
            }
            start = batch.block.report(input, start);
        });
}

} // namespace Layerscope
