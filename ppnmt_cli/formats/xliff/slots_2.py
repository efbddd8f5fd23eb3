"""The segments of XLIFF 2, and their states."""

from ppnmt_cli.files.xml import Element
from ppnmt_cli.formats.xliff.slots import MACHINE_ORIGINS, Slot, add_target, child, inherited


class Slot2(Slot):
    """An XLIFF 2 <segment>."""

    @property
    def _segment(self) -> Element:
        return next(self.source.iterancestors())

    def target(self) -> Element | None:
        return child(self._segment, "target")

    def is_locked(self) -> bool:
        return inherited(self.unit, "translate") == "no" or self._segment.get("state") in ("reviewed", "final")

    def is_marked_untranslated(self) -> bool:
        return self._segment.get("state") == "initial"

    def is_marked_unreviewed(self) -> bool:
        origin = self._segment.get("subState", "").rpartition(":")[2]
        is_machine = origin in ("machine-translation", "mt", *MACHINE_ORIGINS)
        return is_machine and self._segment.get("state") not in ("reviewed", "final")

    def is_confirmed(self) -> bool:
        is_ours = self._segment.get("subState", "").startswith("ppnmt:")
        state = self._segment.get("state", "initial")
        return state in ("reviewed", "final") or (state == "translated" and not is_ours)

    def open_target(self, target_lang: str, from_memory: bool) -> Element:
        root = self.unit.getroottree().getroot()
        if not root.get("trgLang"):
            root.set("trgLang", target_lang)
        self._segment.set("state", "translated")
        self._segment.set("subState", "ppnmt:exact-match" if from_memory else "ppnmt:machine-translation")
        target = self.target()
        return add_target(self.source) if target is None else target
