#pragma once

#include "tablemodel.h"

namespace Layerscope {

// The parameter tensors that a run lists, whether or not a layer uses them.
class ParametersModel : public TableModel
{
    Q_OBJECT

public:
    // `notices` are the run's sourceNotices().
    ParametersModel(const RunView &run, const QStringList &notices);
};

} // namespace Layerscope
