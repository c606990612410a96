// CTest runs this on a session bus of its own, where the test plays the desktop's portal.

#include "systemtheme.h"
#include "testing.h"

#include <QDBusConnection>
#include <QDBusVariant>

class Portal : public QObject
{
    Q_OBJECT
    Q_CLASSINFO("D-Bus Interface", "org.freedesktop.portal.Settings")

    // NOLINTBEGIN(readability-identifier-naming): the portal's names.
public slots:
    QDBusVariant Read(const QString &, const QString &key)
    {
        return QDBusVariant(QVariant::fromValue(QDBusVariant(key == u"color-scheme" ? 1U : 0U)));
    }

signals:
    void SettingChanged(const QString &, const QString &, const QDBusVariant &);
    // NOLINTEND(readability-identifier-naming)
};

class TestSystemTheme : public QObject
{
    Q_OBJECT

private slots:
    void followsThePortal()
    {
        Portal portal;
        QDBusConnection bus = QDBusConnection::connectToBus(QDBusConnection::SessionBus, "portal");
        QVERIFY(bus.registerObject("/org/freedesktop/portal/desktop", &portal,
                                   QDBusConnection::ExportAllContents));
        QVERIFY(bus.registerService("org.freedesktop.portal.Desktop"));

        const Layerscope::SystemTheme theme;
        QTRY_VERIFY(theme.prefersDark() == true);
        emit portal.SettingChanged("org.freedesktop.appearance", "color-scheme", QDBusVariant(2U));
        QTRY_VERIFY(theme.prefersDark() == false);
        emit portal.SettingChanged("org.freedesktop.appearance", "color-scheme", QDBusVariant(0U));
        QTRY_VERIFY(!theme.prefersDark());
    }
};

QTEST_GUILESS_MAIN(TestSystemTheme)
#include "tst_systemtheme.moc"
