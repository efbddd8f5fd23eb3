"""A decoder-only model loaded twice: by us, and by transformers as the reference."""

from dataclasses import replace
from functools import cached_property

import torch
import transformers

from ppnmt_cli.decoding.search import Search
from ppnmt_cli.models.causal.jobs import PromptJobMaker
from ppnmt_cli.models.causal.loading import load_network
from ppnmt_cli.models.model import Brief, Write
from ppnmt_cli.models.store import choose_model
from ppnmt_cli.settings import Decoding, Hardware

TEXTS = ["Do you have the dog?", "Hi", "Where is your report? I give you the old printer.", "We need the key."]
BRIEF = Brief("en", "de")


class Loaded:
    def __init__(self, name, precision="float32"):
        self.checkpoint = choose_model([str(name)])
        self.maker = PromptJobMaker(self.checkpoint, 1)
        self.tokenizer, self._hardware = self.maker.tokenizer, Hardware("cpu", None, precision)

    @cached_property
    def network(self):
        return load_network(self.checkpoint, self.tokenizer, self._hardware)

    def jobs(self, texts=TEXTS, beam=1, **changes):
        requests = [Write(text, BRIEF, Decoding(beam, beam_margin=0)) for text in texts]
        return [replace(self.maker.job(request), **{"max_length": 8} | changes) for request in requests]

    def search(self, jobs):
        return Search(self.network, self.tokenizer.eos).run(jobs)

    @cached_property
    def chat(self):
        return transformers.AutoTokenizer.from_pretrained(self.checkpoint.path)

    @cached_property
    def reference(self):
        """With our rules for ending applied to its logits."""
        model = transformers.AutoModelForCausalLM.from_pretrained(
            self.checkpoint.path, dtype=torch.float32, attn_implementation="eager"
        )
        tokenizer, line_breaks = self.tokenizer, sorted(self.tokenizer.line_breaks)

        def rules(module, arguments, keywords, output):
            logits = output.logits.flatten(0, 1)
            tokens = keywords["input_ids"][:, -output.logits.shape[1] :].flatten().tolist()
            for row, last in zip(logits, tokens, strict=True):
                kept = line_breaks if last in tokenizer.lead_ins else []
                end = row[tokenizer.ends + ([] if kept else line_breaks)].logsumexp(0)
                row[sorted(tokenizer.never_written(len(row)) - set(kept))] = -1e9
                row[tokenizer.eos] = end
            output.logits = logits.view(output.logits.shape)

        model.register_forward_hook(rules, with_kwargs=True)
        return model.requires_grad_(False)
