"""A model that is a table, so that no test depends on a real one's wording."""

from dataclasses import replace

from ppnmt_cli.protect.prepare import Preparer
from ppnmt_cli.protect.typography import Typography
from ppnmt_cli.segments import Segment


def prepared(vocabulary, text, lang="de", source="en", flags=None, past=(), cautious=False):
    """`flags`, even an empty string, makes it a software string."""
    segment = replace(Segment.build([text]), is_software=flags is not None, flags=frozenset((flags or "").split()))
    return Preparer(source, lang, vocabulary, (), Typography(source, lang, past)).prepare(segment, cautious=cautious)


def given(vocabulary, text, **options):
    """What the model is given."""
    return [sentence.text for sentence in prepared(vocabulary, text, **options).sentences]


def written(vocabulary, text, *outputs, terms=(), **options):
    """The translation, if the model writes `outputs`. In them, ⟦…⟧ marks where each pair of tags is aligned."""
    job = prepared(vocabulary, text, **options)
    texts = []
    for sentence, output in zip(job.sentences, outputs, strict=True):
        spans = []
        while (start := output.find("⟦")) >= 0:
            spans.append((start, output.index("⟧") - 1))
            output = output.replace("⟦", "", 1).replace("⟧", "", 1)
        texts.append(sentence.restore(output, spans, terms).text)
    return job.assemble(texts).replace("\xa0", "~").replace("\u202f", "~")
