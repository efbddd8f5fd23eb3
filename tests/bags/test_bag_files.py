import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ppnmt_cli.bags.syntax import read_bag
from ppnmt_cli.errors import UserError
from ppnmt_cli.paths import bundled_dir


@pytest.mark.parametrize(
    ("line", "text", "weight"),
    [
        ("vor Ort", "vor Ort", 1),
        ("vor Ort\t2", "vor Ort", 2),
        ("vor Ort;0,5", "vor Ort", 0.5),
        ("vor Ort   3  # often", "vor Ort", 3),
        ("vor Ort,0.5", "vor Ort", 0.5),
        ('"vor Ort";"2"', "vor Ort", 2),
        ("Version 1,5", "Version 1,5", 1),
        ("Tu\u0308r", "Tür", 1),
        ("User -1", "User", -1),
        ("User\t−1", "User", -1),
        ("Windows 10", "Windows 10", 1),
        ("C#", "C#", 1),
    ],
)
def test_an_entry_and_its_weight(bag_of, line, text, weight):
    (entry,) = bag_of(f"# A comment\n\n{line}\n").entries
    assert (entry.text, entry.weight, entry.line) == (text, weight, 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(tmp_path, encoding):
    (tmp_path / "bag.txt").write_bytes("Größe\t2\r\nTür\r\n".encode(encoding))
    assert [entry.text for entry in read_bag(tmp_path / "bag.txt").entries] == ["Größe", "Tür"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("du\toften", "'often' is not a weight"),
        ("Kunde\tKundschaft", "For a pair, write: Kunde -> Kundschaft"),
        ("du\tnan", "'nan' is not a weight"),
        ("@wen you", "Did you mean @when?"),
        ("@keep", "@keep needs something after it"),
        ("@when (you", "not a regular expression"),
        ("Sie ->", "words on both sides"),
        ("{verb} Sie -> = du", "there is no set 'verb'"),
        ("Sie ... sind -> du bist", "has 2 parts, but the pattern has 3"),
        ("@set verb: *en -> st", "is not a pair"),
        ("@include own.txt", "includes itself"),
        ("@include absent.txt", "cannot read it"),
    ],
)
def test_a_fault_names_its_file_and_line(bag_of, line, message):
    with pytest.raises(UserError) as caught:
        bag_of(f"du\n{line}\n")
    assert "own.txt:2: " in str(caught.value)
    assert message in str(caught.value)


@pytest.mark.parametrize(("text", "message"), [("# Nothing\n", "has no words"), ("du\n@set a\nb\n", "still open")])
def test_an_unfinished_file_is_refused(bag_of, text, message):
    with pytest.raises(UserError, match=message):
        bag_of(text)


def test_a_users_bag_may_include_a_bundled_one(bag_of, revisions):
    bag = bag_of("@keep Ihr Team\n@include informal-de.txt\n")
    assert revisions(bag, "Ihr Team hat Ihre Post.", "Your team has your mail.") == ["Ihr Team hat deine Post."]


@pytest.mark.parametrize("path", sorted(bundled_dir("bags").glob("*.txt")), ids=lambda path: path.stem)
def test_bundled_bags_can_be_read(bundled_bag, path):
    bag = bundled_bag(path.stem)
    assert bag.entries or bag.rules


PARTS = ["a", "b", "->", "|", "=", "_", "*", "*a", "...", "^", "$", "{s}", "{~s}*", "{s}?", "!", "(", "a/", ",", "\n"]


@settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from([*PARTS, "@keep", "@hold", "@set s:", "@set t", "@end"]), max_size=8))
def test_any_file_is_refused_or_usable(bag_of, revisions, parts):
    try:
        bag = bag_of("@set s: a -> b, *a -> *\n" + " ".join(parts))
    except UserError as error:
        assert "own.txt" in str(error)
    else:
        assert revisions(bag, "A b, a aa.", lang="xx")


def test_a_bag_is_parsed_once_and_again_when_one_of_its_files_changes(tmp_path):
    path, included = tmp_path / "bag.txt", tmp_path / "medical-de.txt"

    def words():
        return [entry.text for entry in read_bag(path).entries]

    path.write_text("Spital\n@include medical-de.txt\n")
    assert read_bag(path) is read_bag(path)
    included.write_text("Stiege\n")
    assert words() == ["Spital", "Stiege"]
    included.write_text("Treppe\n")
    assert words() == ["Spital", "Treppe"]
    path.unlink()
    with pytest.raises(UserError):
        read_bag(path)
