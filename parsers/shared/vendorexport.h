#pragma once

#include "parserplugin.h"

namespace Layerscope {

// Reads a closed format through its vendor's program, whose export is kept in the user's cache.
// The program runs in a folder of its own, on a link to the report, so its arguments are fixed and
// it writes nothing beside the input.
struct VendorExport
{
    QString program;
    QStringList arguments;
    QString reportName; // These two are in that folder.
    QString exportName;
    bool printsExport = false; // Else it writes the file, and prints its progress.

    // For a file that is such a report. A folder passes it over unless the program is installed.
    Match match() const;
    // Gives `take` the export. Returns false if the program is not installed.
    // Throws ParseError if the program fails.
    bool read(Input &report, const std::function<void(Input &)> &take) const;
};

} // namespace Layerscope
