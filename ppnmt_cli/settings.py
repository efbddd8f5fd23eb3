"""What a resolved profile holds. `profiles` reads it from YAML."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple


@dataclass(frozen=True)
class Perturbation:
    """The gradient steps on the decoder's self-attention cache (Kadikis 2023)."""

    step_size: float = 0.1
    iterations: int = 3
    """0 switches perturbation off."""
    window: int = 5
    """How many recent cache positions change; 0 is all of them."""
    decay: bool = True
    gamma: float = 1.0
    kl_scale: float = 0.1
    fusion: float = 0.95
    warmup: int = 0
    """Padding tokens fed before the first word."""
    stop_after: int = 0
    """Perturb only while the cache is shorter than this; 0 is no limit."""
    closed_loop: bool = True
    """Act only where a bag has something at stake, and stop once the choice flips or the budget is spent."""
    kl_budget: float = 2.0
    """The divergence from the unperturbed distribution, in nats, at which a closed loop stops."""
    depth: float = 0.34
    """The share of the decoder's layers, from the top, whose cache changes."""


@dataclass(frozen=True)
class Decoding:
    beam: int | None = None
    """None is what suits the model."""
    beam_margin: float = 2.5
    """Hypotheses this many nats behind the best are dropped; 0 keeps them all."""
    length_penalty: float = 1.0
    pairs: bool = True
    """Revise along the bags' contrasting pairs."""
    shift: bool = True
    """Move probability from negative to positive words."""
    verify: bool = True
    """Check each result against the bags, and retry harder or softer."""
    perturbation: Perturbation = field(default_factory=Perturbation)


MAX_CONTEXT = 10


class Hardware(NamedTuple):
    device: str = "auto"
    threads: int | None = None
    precision: str = "auto"


PRECISIONS = ("auto", "float32", "bfloat16", "int8")
PRESETS = {
    "default": Decoding(),
    "thesis": Decoding(
        beam=1,
        pairs=False,
        shift=False,
        verify=False,
        perturbation=Perturbation(step_size=0.1, iterations=6, warmup=2, stop_after=8, closed_loop=False, depth=1.0),
    ),
}


@dataclass(frozen=True)
class BagRef:
    path: Path
    weight: float = 1.0
    binding: bool = True
    """A binding bag's unwanted words are retried and flagged. An advisory bag only tips close choices."""


@dataclass(frozen=True)
class StyleRef:
    path: Path
    weight: float = 1.0
    """Below 0, the wanted and the unwanted translations change places."""

    @property
    def name(self) -> str:
        return f"against {self.path.stem}" if self.weight < 0 else self.path.stem


@dataclass(frozen=True)
class LexiconRef:
    path: Path
    binding: bool = True
    columns: tuple[str, str] | None = None
    """The source and target column, by header or number, where the file does not make them clear."""


@dataclass(frozen=True)
class Profile:
    source: str
    target: str
    name: str = ""
    description: str = ""
    models: tuple[str, ...] = ()
    """Hub ids or folders, in order of preference. Empty means the defaults for the language pair."""
    adapter: Path | None = None
    styles: tuple[StyleRef, ...] = ()
    bags: tuple[BagRef, ...] = ()
    glossaries: tuple[LexiconRef, ...] = ()
    injection: Literal["replace", "append"] = "replace"
    memories: tuple[Path, ...] = ()
    memory_strength: float = 1.0
    """How hard similar units steer. At 0 only exact matches are used."""
    protect: tuple[str, ...] = ()
    """Regular expressions for text that must be carried over untouched."""
    typography: bool = True
    """Whether numbers, quotation marks and spaces are written as the target locale writes them."""
    register: Literal["formal", "informal"] | None = None
    """The form of address that a language model is asked for. Bags enforce it."""
    brief: str = ""
    """Instructions for a language model, in the user's own words."""
    context: int = 2
    """How many sentences before each one count as its context."""
    people: tuple[tuple[str, str], ...] = ()
    """Names and roles as the source has them, each with "female" or "male"."""
    strength: float = 1.0
    decoding: Decoding = field(default_factory=Decoding)
    speakers: tuple[tuple[str, tuple[Path, ...]], ...] = ()
    """Subtitles' speaker labels, each with the profiles whose bags and glossaries hold for that speaker."""
    borrow: bool = False
    """Whether `serve` adds the glossaries and memories of the pair's default profile."""
    files: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    """The YAML files that it was read from."""
