"""A model that can only write, and writes what a test tells it to."""

from ppnmt_cli.models.model import Model, Write, Written


class ScriptedModel(Model):
    """`script` is a table of translations by source, or a function from a request to a translation."""

    name = identity = "scripted"

    def __init__(self, script):
        self._write = script if callable(script) else lambda request: script[request.source]
        self.requests = []

    def answer(self, requests, listener):
        for done, request in enumerate(requests, 1):
            assert isinstance(request, Write), "it says that it can neither score nor align"
            self.requests.append(request)
            listener.answered(request, [Written(self._write(request))])
            listener.worked(done, len(requests))


def word_by_word(words):
    """A script that replaces the words that it knows, and copies all else."""

    def write(request):
        text = request.source
        for source, target in words.items():
            text = text.replace(source, target)
        return text

    return write
