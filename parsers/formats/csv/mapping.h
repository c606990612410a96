#pragma once

#include "parsecontext.h"
#include "sweep.h"

namespace Layerscope::Csv {

// How a sheet is to be read, as far as its header and the user say.
struct Mapping
{
    Header header;
    std::optional<double> secondsPerBareNumber;
    std::optional<QChar> decimalMark;
    QStringList notes;
    QStringList runTitles; // Of further columns that tell runs apart, if the user has said.
    QList<SweepColumn> sweepColumns; // Empty unless it is a sweep.
};

// Offers the settings and a preview. Throws ParseError if the name or time column is not known.
Mapping settleMapping(ParseContext &context, const Header &header);

} // namespace Layerscope::Csv
