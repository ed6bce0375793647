"""The rules as text, each with a bar as long as its strength."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QListWidget, QStyledItemDelegate, QStyleOptionViewItem

from ....compiler.kinds.fuzzy.system import Rule, System
from ....compiler.kinds.fuzzy.text import rule_text, spelled
from ... import theme
from ...canvas.marks import Mark
from ...plain_text import tooltip
from .painting import tinted

_MOST_WRAPPED = 200  # with more rules each has one line, which spares measuring them
_NUMBER, _MARGIN = 38, 6  # pixels
Index = QModelIndex | QPersistentModelIndex


class RuleList(QListWidget):
    """A rule that is switched off has no strength."""

    picked = Signal(object)  # a Rule
    opened = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.rules: list[Rule] = []
        self.strengths: list[float | None] = []
        self.marked: Collection[str] = ()  # the selected nodes
        self.unreached: Mapping[str, Mark] = {}  # by the tests, by a rule's key
        self._system: System | None = None
        self._is_sifted = False
        self.setItemDelegate(_Row(self))
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(lambda index: self.picked.emit(self.rules[index.row()]))
        self.activated.connect(lambda index: self.opened.emit(self.rules[index.row()]))

    def show_run(self, system: System, values: Mapping[str, float]) -> None:
        """`values` is a trace."""
        if system is not self._system:
            self._system = system
            self._list([rule for block in system.blocks for rule in block.rules])
        self.strengths = [values.get(rule.key) for rule in self.rules]
        self.sift(self._is_sifted)
        self.viewport().update()

    def sift(self, only_firing: bool) -> None:
        """Hides the rules that don't fire, or shows them all."""
        for row, strength in enumerate(self.strengths if only_firing or self._is_sifted else ()):
            if self.isRowHidden(row) != (is_hidden := only_firing and not strength):
                self.setRowHidden(row, is_hidden)
        self._is_sifted = only_firing

    def show_selection(self, nodes: Collection[str]) -> None:
        """Marks the rules of some nodes."""
        self.marked = nodes
        self.viewport().update()

    def show_unreached(self, marks: Mapping[str, Mark]) -> None:
        """Outlines the rules that no test fired."""
        self.unreached = marks
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.scheduleDelayedItemsLayout()  # the text wraps differently

    def _list(self, rules: list[Rule]) -> None:
        self.rules = rules
        texts = [f"{rule.name}: " * bool(rule.name) + rule_text(rule, _name_of) for rule in rules]
        if texts != [self.item(row).text() for row in range(self.count())]:
            scrolled = self.verticalScrollBar().value()
            self.clear()
            self.setUniformItemSizes(len(rules) > _MOST_WRAPPED)
            self.addItems(texts)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        for row, rule in enumerate(rules):
            self.item(row).setToolTip(tooltip(rule.doc, texts[row]))


def _name_of(source: str) -> str:
    return spelled(source.removeprefix("inputs."))


class _Row(QStyledItemDelegate):
    def __init__(self, rules: RuleList) -> None:
        super().__init__(rules)
        self._list = rules

    def _flags(self) -> int:
        wraps = 0 if self._list.uniformItemSizes() else Qt.TextFlag.TextWordWrap.value
        return wraps | Qt.AlignmentFlag.AlignVCenter.value

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        # With room for a scroll bar, which may come only because of this height.
        width = self._list.width() - _NUMBER - 2 * _MARGIN - 10
        text = self._list.fontMetrics().boundingRect(
            QRect(0, 0, max(40, width), 0), self._flags(), index.data()
        )
        return QSize(1, text.height() + 10)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rules, row = self._list, index.row()
        rule, strength = rules.rules[row], rules.strengths[row]
        rect = QRectF(option.rect).adjusted(_MARGIN, 1, -_MARGIN, -1)
        painter.fillRect(rect, QColor(theme.FIELD))
        if strength and strength > 0:
            bar = QRectF(rect.topLeft(), rect.size())
            bar.setWidth(rect.width() * min(1.0, strength))
            painter.fillRect(bar, tinted(theme.ACTIVE, 0.25))
        if (mark := rules.unreached.get(rule.key)) and mark.is_outlined:
            painter.fillRect(rect, tinted(mark.color, 0.12))
            painter.setPen(QColor(mark.color))
            painter.drawRect(rect.adjusted(0, 0, -1, -1))
        if rule.node in rules.marked and (rule.key == rule.node or rules.currentRow() == row):
            painter.setPen(QColor(theme.ACCENT))
            painter.drawRect(rect.adjusted(0, 0, -1, -1))
        painter.setPen(
            QColor(theme.TEXT if strength else theme.DIM if rule.enabled else theme.FAINT)
        )
        painter.drawText(rect.adjusted(5, 0, -_NUMBER, 0), self._flags(), index.data())
        painter.setPen(QColor(theme.ACTIVE if strength else theme.FAINT))
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        number = "" if strength is None else f"{strength:.2f}"
        painter.drawText(rect.adjusted(0, 0, -5, 0), right, number)
