#pragma once

#include <QCoreApplication>

namespace Layerscope {

// The translation context of code outside a QObject.
struct Tr
{
    Q_DECLARE_TR_FUNCTIONS(Layerscope)
};

} // namespace Layerscope
