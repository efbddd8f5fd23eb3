"""Progress, and going on after Ctrl-C."""

from itertools import pairwise

import numpy as np
import pytest

from ppnmt_cli.decoding.search import Search
from ppnmt_cli.files.cache import Cache
from ppnmt_cli.models.linear import can_pack
from ppnmt_cli.models.model import Align, Brief, Score, Write
from ppnmt_cli.models.opening import open_model
from ppnmt_cli.models.seq2seq import network
from ppnmt_cli.models.store import choose_model
from ppnmt_cli.runtime import engine as engine_module
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.runtime.progress import ProgressEstimate
from ppnmt_cli.settings import Decoding, LexiconRef, Profile
from ppnmt_cli.workbench import Options, Workbench
from tests.toy_grammar import corpus

SOURCES = list(dict.fromkeys(source for source, _ in corpus(80, seed=3000)))


@pytest.fixture
def translate(toy_marian, monkeypatch):
    monkeypatch.setattr(network, "_POSITIONS", 600)  # Several cohorts, one after another.

    def run(profile=Profile("en", "de"), **settings):  # noqa: B008
        translations = Workbench(**settings).translate(SOURCES, profile, Options(str(toy_marian)))
        return [translation.target for translation in translations]

    return run


@pytest.fixture
def searched(monkeypatch):
    jobs, run = [], Search.run
    monkeypatch.setattr(Search, "run", lambda self, new, watch: jobs.extend(new) or run(self, new, watch))
    return jobs


def test_progress_rises_in_small_steps_through_the_retries(translate, tmp_path):
    (tmp_path / "terms.tsv").write_text("dog\tKöter\ncar\tPkw\nprinter\tPlotter\n", encoding="utf-8")
    seen = []
    translate(Profile("en", "de", glossaries=(LexiconRef(tmp_path / "terms.tsv"),)), progress=seen.append)
    assert all(0 <= later - earlier < len(SOURCES) / 10 for earlier, later in pairwise([0, *seen]))
    assert len(SOURCES) / 3 < seen[-1] < len(SOURCES)


def test_the_estimate_learns_from_earlier_windows():
    seen = []
    estimate = ProgressEstimate(seen.append)
    for _ in range(6):
        estimate.begin_window(100)
        for _ in range(4):
            estimate.begin_round()
            estimate.report(50, 50)
    assert seen[0] > 80 and seen[3] < 100
    assert seen[-4:-1] == pytest.approx([25, 50, 75], abs=4)


@pytest.mark.parametrize("is_killed", [False, True], ids=["ctrl-c", "killed"])
def test_the_next_run_goes_on_where_this_one_stopped(translate, searched, monkeypatch, is_killed):
    def interrupt(ahead):
        if ahead > len(SOURCES) / 2:
            if is_killed:
                monkeypatch.setattr(Cache, "put", lambda *arguments: None)
            raise KeyboardInterrupt

    monkeypatch.setattr(engine_module, "_SAVE_EVERY_SECONDS", 0 if is_killed else 1000)
    with pytest.raises(KeyboardInterrupt):
        translate(progress=interrupt)
    searched.clear()
    resumed, repeated = translate(), len(searched)
    searched.clear()
    assert resumed == translate(cache=False)
    assert 0 < repeated < 0.75 * len(searched)


@pytest.mark.skipif(not can_pack(), reason="int8 needs an x86 processor")
def test_one_precision_is_not_answered_with_the_others_results(translate, searched):
    translate()
    searched.clear()
    translate(precision="int8")
    assert len(searched) >= len(SOURCES)


def test_the_checks_are_answered_from_the_search_as_a_second_pass_would(toy_marian, searched):
    checkpoint = choose_model([str(toy_marian)])
    engine, fresh = (Engine(open_model(checkpoint)) for _ in range(2))
    brief = Brief("en", "de")

    def ask(requests):
        return (yield requests)

    found = engine.complete(ask([Write(source, brief, Decoding()) for source in SOURCES[:20]]))
    pairs = [(source, best.text) for source, (best, *_) in zip(SOURCES, found, strict=False)]
    scoring, aligning = ([kind(*pair, brief) for pair in pairs] for kind in (Score, Align))
    scores, alignments = engine.complete(ask(scoring)), engine.complete(ask(aligning))
    assert len(searched) == 20
    for ours, theirs in zip(scores, fresh.complete(ask(scoring)), strict=True):
        assert (*ours.log_probs, ours.end) == pytest.approx((*theirs.log_probs, theirs.end), abs=2e-3)
    for ours, theirs in zip(alignments, fresh.complete(ask(aligning)), strict=True):
        assert np.array(ours.shares) == pytest.approx(np.array(theirs.shares), abs=2e-3)
