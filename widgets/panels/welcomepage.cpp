#include "welcomepage.h"

#include "preferences.h"
#include "recordinghelp.h"
#include "tablemodel.h"
#include "tablewriter.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QDir>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

namespace Layerscope {
namespace {

QLabel *heading(const QString &text, double scale)
{
    auto *label = new QLabel(text);
    QFont font = label->font();
    font.setPointSizeF(font.pointSizeF() * scale);
    font.setBold(true);
    label->setFont(font);
    return label;
}

} // namespace

WelcomePage::WelcomePage(const QList<QAction *> &actions, QWidget *parent)
    : QWidget(parent)
    , m_recent(new QListWidget)
{
    const int line = fontMetrics().height();
    auto *icon = new QLabel;
    icon->setPixmap(
        QApplication::windowIcon().pixmap(QSize(4 * line, 4 * line), devicePixelRatio()));
    auto *name = new QVBoxLayout;
    name->addWidget(heading("Layerscope", 2));
    name->addWidget(new QLabel(tr("Open a profile, drop it on this window, or paste its text.")));
    auto *title = new QHBoxLayout;
    title->addWidget(icon);
    title->addLayout(name, 1);

    auto *recording = new QVBoxLayout;
    recording->addWidget(heading(tr("How to record a profile"), 1.1));
    recording->setSpacing(6);
    recording->addWidget(new RecordingHelp);
    auto *columns = new QHBoxLayout;
    columns->setSpacing(2 * line);
    columns->addLayout(createOpening(actions), 1);
    columns->addLayout(recording, 3);

    auto *content = new QWidget;
    content->setMaximumSize(76 * line, 34 * line);
    auto *rows = new QVBoxLayout(content);
    rows->addLayout(title);
    rows->addSpacing(line);
    rows->addLayout(columns, 1);
    (new QHBoxLayout(this))->addWidget(content);
}

QBoxLayout *WelcomePage::createOpening(const QList<QAction *> &actions)
{
    auto *layout = new QVBoxLayout;
    layout->setSpacing(6);
    layout->addWidget(heading(tr("Start"), 1.1));
    for (QAction *action : actions) {
        auto *button = new QPushButton(action->text().remove(u'&'));
        button->setObjectName(action->objectName());
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        layout->addWidget(button);
    }
    layout->addSpacing(fontMetrics().height());
    layout->addWidget(heading(tr("Recent"), 1.1));
    layout->addWidget(m_recent, 1);

    m_recent->setObjectName("recent");
    m_recent->setAccessibleName(tr("Recent files"));
    m_recent->setTextElideMode(Qt::ElideMiddle);
    m_recent->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_recent->setSpacing(2);
    const auto choose = [this](const QListWidgetItem *item) {
        if (const QString path = item->data(Qt::UserRole).toString(); !path.isEmpty())
            emit recentChosen(path);
    };
    connect(m_recent, &QListWidget::itemActivated, this, choose);
    if (style()->styleHint(QStyle::SH_ItemView_ActivateItemOnSingleClick) == 0)
        connect(m_recent, &QListWidget::itemClicked, this, choose);
    return layout;
}

void WelcomePage::showEvent(QShowEvent *)
{
    m_recent->clear();
    for (const QString &path : Preferences().recentPaths()) {
        const QFileInfo file(path);
        auto *item = new QListWidgetItem(
            printable(file.fileName()) + "  —  " + printable(file.dir().dirName()), m_recent);
        item->setData(Qt::UserRole, path);
        item->setToolTip(plainToolTip(path));
        if (!file.exists()) {
            item->setText(tr("%1 (missing)").arg(item->text()));
            item->setForeground(palette().placeholderText());
        }
    }
    if (m_recent->count() == 0)
        (new QListWidgetItem(tr("What you open will be listed here."), m_recent))
            ->setFlags(Qt::NoItemFlags);
}

} // namespace Layerscope
