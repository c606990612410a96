#pragma once

#include "answertables.h"
#include "chartwidget.h"
#include "chip.h"
#include "datatable.h"
#include "inspector.h"
#include "mainwindow.h"
#include "preferences.h"
#include "testing.h"
#include "viewpage.h"

#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QTimer>

namespace Layerscope::Testing {

// Forgets the preferences, which from then on lie in the scratch folder.
inline void startAsNewUser()
{
    qputenv("XDG_CONFIG_HOME", scratchPath("config").toUtf8());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, scratchPath("config"));
    Preferences().clear();
}

// The real window, worked with clicks and keys.
class WindowDriver
{
public:
    explicit WindowDriver(const QStringList &paths = {})
    {
        window.setWindowState({});
        window.resize(1280, 720);
        window.show();
        window.open(paths);
        settle();
    }

    // Waits until the files are read and the views have caught up.
    void settle()
    {
        window.activateWindow();
        // Posted events may start more work, so they come first.
        const auto isIdle = [this] {
            QApplication::sendPostedEvents();
            return !window.isBusy() && window.isActiveWindow();
        };
        if (!QTest::qWaitFor(isIdle, 60'000))
            qFatal("the window did not settle");
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::keyClick(QApplication::focusWidget() ? QApplication::focusWidget() : &window, key,
                        modifiers);
        settle();
    }

    void click(QWidget *widget, QPoint position)
    {
        QTest::mouseClick(widget, Qt::LeftButton, {}, position);
        settle();
    }

    void clickRow(QTreeView *view, const QModelIndex &index)
    {
        click(view->viewport(), view->visualRect(index).center());
    }
    void clickPoint(qsizetype series, qsizetype point)
    {
        click(chart(), chart()->plot().positionOf(series, point).toPoint());
    }

    void choose(const QString &boxName, const QString &text)
    {
        auto *box = find<QComboBox>(boxName);
        const int item = box->findText(text, Qt::MatchContains);
        if (item < 0)
            qFatal("%s has no entry %s", qPrintable(boxName), qPrintable(text));
        const int steps = item - box->currentIndex();
        box->showPopup();
        for (int step = 0; step < std::abs(steps); ++step)
            QTest::keyClick(box->view(), steps > 0 ? Qt::Key_Down : Qt::Key_Up);
        QTest::keyClick(box->view(), Qt::Key_Return);
        settle();
    }

    void type(QWidget *field, const QString &text)
    {
        QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(field, text);
        if (!QApplication::activeModalWidget())
            settle();
    }

    // Runs `answer` on the next modal dialog, from inside its event loop.
    void onDialog(const std::function<void(QWidget *)> &answer)
    {
        QTimer::singleShot(0, &window, [=] {
            if (!QApplication::activeModalWidget())
                qFatal("no dialog has opened");
            answer(QApplication::activeModalWidget());
        });
    }

    void onFileDialog(const QString &path)
    {
        onDialog([=](QWidget *dialog) {
            dialog->findChild<QLineEdit *>("fileNameEdit")->setText(path);
            static_cast<QDialog *>(dialog)->accept();
        });
    }

    void onQuestion(QMessageBox::StandardButton answer)
    {
        onDialog(
            [=](QWidget *dialog) { qobject_cast<QMessageBox *>(dialog)->button(answer)->click(); });
    }

    void correct(const QString &condition, const QString &value)
    {
        onDialog([=, this](QWidget *dialog) {
            type(dialog->findChild<QComboBox *>(condition)->lineEdit(), value);
            QTest::keyClick(dialog, Qt::Key_Return);
        });
        press(Qt::Key_F2, Qt::ShiftModifier);
    }

    void rename(const QString &name)
    {
        press(Qt::Key_F2);
        QTest::keyClicks(QApplication::focusWidget(), name);
        press(Qt::Key_Return);
    }

    QStringList chips() const
    {
        QStringList texts;
        for (const Chip *chip : window.currentPage()->findChildren<Chip *>()) {
            if (chip->isVisible())
                texts += chip->accessibleName();
        }
        return texts;
    }

    Chip *chip(const QString &text) const
    {
        for (Chip *chip : window.currentPage()->findChildren<Chip *>()) {
            if (chip->isVisible() && chip->accessibleName().startsWith(text))
                return chip;
        }
        qFatal("there is no chip %s", qPrintable(text));
    }

    void removeChip(const QString &text)
    {
        click(chip(text), chip(text)->rect().topRight() + QPoint(-10, 10));
    }

    void chooseFromChip(const QString &text, const QString &entry)
    {
        QTest::mouseClick(chip(text), Qt::LeftButton, {}, {10, 10});
        auto *menu = chip(text)->findChild<QMenu *>();
        const QList<QAction *> actions = menu->actions();
        const auto found = std::ranges::find_if(
            actions, [&](const QAction *action) { return action->text().contains(entry); });
        if (found == actions.end())
            qFatal("the chip %s has no entry %s", qPrintable(text), qPrintable(entry));
        menu->setActiveAction(*found);
        QTest::keyClick(menu, Qt::Key_Return);
        settle();
    }

    void saveWorkspace(const QString &path)
    {
        onFileDialog(path);
        press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
    }

    void showView(const QString &name)
    {
        trigger("show-" + name);
        if (window.currentPage()->view().name != name)
            qFatal("the view %s did not come to the front", qPrintable(name));
    }

    void trigger(const QString &actionName)
    {
        window.findChild<QAction *>(actionName)->trigger();
        settle();
    }

    template<typename Widget>
    Widget *find(const QString &name) const
    {
        for (Widget *widget : window.currentPage()->findChildren<Widget *>(name)) {
            if (widget->isVisible())
                return widget;
        }
        qFatal("no visible widget is named %s", qPrintable(name));
    }

    ChartWidget *chart() const
    {
        return qobject_cast<ChartWidget *>(window.currentPage()->chart());
    }
    DataTable *table() const { return window.currentPage()->tables()->front(); }
    QString headline() const { return find<QLabel>("headline")->text(); }
    QString notices() const { return find<QLabel>("notices")->text(); }
    QString inspected() const
    {
        return window.findChild<Inspector *>()->toPlainText().simplified();
    }
    QString cellText(int position, const QString &key) const
    {
        const auto model = table()->tableModel();
        const QModelIndex cell = model->index(position, model->columnOf(key));
        return cell.isValid() ? cell.data().toString() : "no such cell";
    }

    MainWindow window;
};

} // namespace Layerscope::Testing
