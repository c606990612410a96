#include "rankorder.h"

#include "timelinesummary.h"
#include "tr.h"

namespace Layerscope {

void numberAsRanks(const QList<Run *> &runs, int ranks)
{
    QList<Run *> members = runs;
    members.removeIf([](const Run *run) { return run->timelineSummary->collectives.empty(); });
    for (int index = 0; members.size() > 1 && index < members.size(); ++index) {
        members[index]->rank = {index, ranks};
        members[index]->notes +=
            Tr::tr("The file names no ranks, so they are numbered in the order of its runs.");
    }
}

} // namespace Layerscope
