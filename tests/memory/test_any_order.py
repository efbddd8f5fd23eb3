"""Any order of draft, edit, confirm, `memory add`, `--redo` and `merge` loses no edit, and the newest wording wins."""

import shutil
import tempfile
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from lxml import etree

from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.memory.adding import add_to_memory, confirm_segments
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.segments import Segment
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench import Options, Workbench
from ppnmt_cli.workbench.delivery import merge
from tests.scripted_model import ScriptedModel

SOURCES = ["The pump is broken.", "Please call the office.", "We ship on Monday."]
JOBS, UNITS = st.sampled_from(["a.xlf", "b.xlf"]), st.integers(0, len(SOURCES) - 1)


class Translator(RuleBasedStateMachine):
    """Two jobs for one document share a memory, so that one can go stale while the other is worked on."""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.memory, self.document = self.folder / "client.tmx", self.folder / "doc.txt"
        self.document.write_text("\n".join(SOURCES))
        self.numbers = count()
        self.bench = Workbench(cache=False)
        self.bench.add_model(ScriptedModel(lambda request: f"Das ist der Entwurf {self.word()}."))
        self.approved = {}
        """For each job, the targets that a person has typed or confirmed."""
        self.newest = {}

    def teardown(self):
        shutil.rmtree(self.folder)

    def word(self):
        return "Nummer" + "".join(chr(ord("a") + int(digit)) for digit in str(next(self.numbers)))

    def translate(self, source, job, **options):
        profile = Profile("en", "de", memories=(self.memory,) * self.memory.exists())
        (result,) = self.bench.translate_files(
            [source], profile, self.folder / "new.xlf", Options("scripted", **options)
        )
        assert not result.error
        (self.folder / "new.xlf").replace(self.folder / job)

    def elements(self, job):
        tree = etree.parse(self.folder / job)
        return tree, tree.findall(".//{*}trans-unit/{*}target") or tree.findall(".//{*}segment/{*}target")

    def targets(self, job):
        return [target.text for target in self.elements(job)[1]]

    @initialize()
    def start(self):
        self.draft("a.xlf", "1.2")
        self.draft("b.xlf", "2.0")

    @rule(job=JOBS, version=st.sampled_from(["1.2", "2.0"]))
    def draft(self, job, version):
        self.translate(self.document, job, xliff=version)
        self.approved[job] = {}
        assert self.newest.items() <= dict(enumerate(self.targets(job))).items()

    @rule(job=JOBS, unit=UNITS, only_a_space=st.booleans(), resets_state=st.booleans())
    def edit(self, job, unit, only_a_space, resets_state):
        tree, targets = self.elements(job)
        target = targets[unit]
        only_a_space &= " " in target.text
        target.text = target.text.replace(" ", "\xa0", 1) if only_a_space else f"Das ist mein Satz {self.word()}."
        if resets_state and target.get("state"):
            target.set("state", "needs-translation")
        tree.write(self.folder / job, encoding="utf-8")
        self.approved[job][unit] = target.text

    @rule(job=JOBS, unit=UNITS)
    def confirm(self, job, unit):
        self.approved[job][unit] = self.targets(job)[unit]
        confirm_segments(self.folder / job, [range(unit + 1, unit + 2)])

    @rule(job=JOBS)
    def memory_add(self, job):
        add_to_memory(self.memory, self.folder / job)
        self.newest |= self.approved[job]
        memory = Memory.load([self.memory] * self.memory.exists(), "en", "de", False)
        matches = enumerate(memory.exact(Segment(source)) for source in SOURCES)
        assert {unit: match.target for unit, match in matches if match} == self.newest

    @rule(job=JOBS)
    def redo(self, job):
        self.translate(self.folder / job, job, reading=ReadOptions(redo=True))

    @rule(job=JOBS)
    def merge(self, job):
        assert merge(self.folder / job, self.folder / "doc.de.txt").is_written
        assert (self.folder / "doc.de.txt").read_text("utf-8").split("\n") == self.targets(job)

    @invariant()
    def no_edit_is_lost(self):
        for job, approved in self.approved.items():
            assert approved.items() <= dict(enumerate(self.targets(job))).items()


TestTranslator = Translator.TestCase
TestTranslator.settings = settings(max_examples=15, stateful_step_count=30)
