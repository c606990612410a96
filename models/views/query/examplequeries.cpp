#include "queryview.h"

#include "tr.h"

namespace Layerscope {

QList<std::pair<QString, QString>> exampleQueries()
{
    return {{Tr::tr("The longest kernels"),
             "select id, name, time_s, step from kernels\norder by time_s desc limit 50"},
            {Tr::tr("Operators by their own time on the host"),
             "select name, count(*) as calls, sum(own_time_s) as own_time_s from events\n"
             "where category = 'operator' group by name order by 3 desc"},
            {Tr::tr("GPU time by step and category"),
             "select run, step, category, sum(time_s) as time_s from kernels\n"
             "group by run, step, category"},
            {Tr::tr("Kernels that waited longest after their launch"),
             "select k.id, k.name, k.start_s - e.start_s as queued_s\n"
             "from kernels k join events e on e.id = k.launch_id\norder by queued_s desc limit 50"},
            {Tr::tr("The longest idle gaps"),
             "select id, name, start_s, time_s, step from events\n"
             "where category = 'idle' order by time_s desc limit 50"},
            {Tr::tr("Calls of an operator by their shapes"),
             "select e.name, a.value as shapes, count(*) as calls, sum(e.time_s) as host_time_s\n"
             "from events e join arguments a on a.event_id = e.id\n"
             "where a.name = 'Input Dims' group by 1, 2 order by 4 desc"},
            {Tr::tr("Layer types in each run"),
             "select run, type, count(*) as layers, sum(time_s) as time_s from layers\n"
             "group by run, type order by run, 4 desc"},
            {Tr::tr("The largest allocations"),
             "select owner, purpose, bytes, start_s, end_s, layer_id from allocations\n"
             "order by bytes desc limit 50"}};
}

} // namespace Layerscope
