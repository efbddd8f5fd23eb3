"""A model loaded twice: by us, and by transformers as the reference."""

from dataclasses import replace
from functools import cached_property
from unittest import mock

import torch
import transformers
from sentencepiece import SentencePieceProcessor

from ppnmt_cli.decoding.guide import Job
from ppnmt_cli.decoding.search import Search
from ppnmt_cli.models.seq2seq.decoder import Decoder
from ppnmt_cli.models.seq2seq.loading import load_network
from ppnmt_cli.models.seq2seq.vocabulary import load_vocabulary
from ppnmt_cli.models.store import choose_model
from ppnmt_cli.settings import Decoding
from tests.tiny_models import MADLAD_TAGS

TEXTS = ["Do you have the dog?", "Hi", "Where is your report? I give you the old printer.", "We need the key."]


class SearchUnder(Search):
    """Gives every job the same settings."""

    def __init__(self, network, eos, settings):
        super().__init__(network, eos)
        self.settings = settings

    def run(self, jobs):
        return super().run([replace(job, settings=self.settings) for job in jobs])


class Engine:
    def __init__(self, name, precision="float32"):
        self.checkpoint = choose_model([str(name)])
        self.vocabulary = load_vocabulary(self.checkpoint)
        self.network = load_network(self.checkpoint, self.vocabulary, device="cpu", precision=precision)
        self.prefix = self.checkpoint.prefix("en", "de")

    def source(self, text):
        return self.vocabulary.encode_input(self.prefix + text)

    def jobs(self, texts=TEXTS, **options):
        return [Job(self.source(text), **options) for text in texts]

    def search(self, **settings):
        return SearchUnder(self.network, self.vocabulary.eos, Decoding(**settings))

    def decoder(self, texts=TEXTS, **options):
        """Its next step is fed `first_token`, and gives the first word."""
        transformer = self.network.transformer
        decoder = Decoder(transformer, transformer.encode([self.source(text) for text in texts]), 8, **options)
        for token in self.opening[:-1]:
            decoder.step([token] * len(texts))
        return decoder

    @cached_property
    def opening(self):
        """What transformers' decoder is given before the first word."""
        start = self.reference.config.decoder_start_token_id
        if self.checkpoint.family != "m2m100":
            return [start]
        return [start, self.tokenizer(text_target="").input_ids[0]]

    @property
    def first_token(self):
        return self.opening[-1]

    def reference_input(self, text):
        if self.checkpoint.family == "m2m100":
            return torch.tensor([self.tokenizer(text).input_ids])
        return torch.tensor([self.source(text)])

    @cached_property
    def tokenizer(self):
        languages = {}
        if self.checkpoint.family == "m2m100":
            names = ("eng_Latn", "deu_Latn") if self.checkpoint.is_nllb else ("en", "de")
            languages = dict(zip(("src_lang", "tgt_lang"), names, strict=True))
        return transformers.AutoTokenizer.from_pretrained(self.checkpoint.path, **languages)

    @cached_property
    def reference(self):
        """With padding and unused rows banned before the softmax, as Marian itself does and `generate` does not."""
        # The files are our own, and a new torch reads the old format only if it may trust them.
        load = torch.load
        with mock.patch("torch.load", lambda *given, **options: load(*given, **options | {"weights_only": False})):
            model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                self.checkpoint.path, dtype=torch.float32, attn_implementation="eager"
            )
        banned = torch.zeros(len(model.lm_head.weight))
        model.config.vocab_size = len(banned)  # The beam search of transformers 5.6 overlooks a target's own table.
        banned[model.config.pad_token_id] = -1e9
        if self.checkpoint.family == "t5":
            # transformers 5.6 gives MADLAD's encoder the head for its table.
            model.encoder.embed_tokens.weight = model.decoder.embed_tokens.weight
            pieces = SentencePieceProcessor(model_file=str(self.checkpoint.path / "spiece.model"))
            banned[len(pieces) :] = -1e9
            banned[[index for index in pieces.piece_to_id(list(MADLAD_TAGS)) if index != pieces.unk_id()]] = -1e9
        elif self.checkpoint.family == "m2m100":
            first_language = "ace_Arab" if self.checkpoint.is_nllb else "__af__"
            banned[self.tokenizer.convert_tokens_to_ids(first_language) :] = -1e9
            banned[[self.tokenizer.bos_token_id, self.tokenizer.mask_token_id or 0]] = -1e9
        else:
            banned[self.tokenizer.convert_tokens_to_ids(self.tokenizer.supported_language_codes)] = -1e9
            if model.config.tie_word_embeddings:
                model.lm_head.weight = model.get_decoder().embed_tokens.weight
        model.lm_head.register_forward_hook(lambda module, inputs, logits: logits + banned)
        model.generation_config.forced_eos_token_id = None
        return model.requires_grad_(False)

    def teacher_forced(self, text, tokens, **options):
        """`tokens` begin with `first_token`."""
        ids, before = self.reference_input(text), self.opening[:-1]
        inputs = torch.tensor([[*before, *tokens]])
        output = self.reference(input_ids=ids, decoder_input_ids=inputs, use_cache=False, **options)
        output.logits = output.logits[:, len(before) :]
        return output
