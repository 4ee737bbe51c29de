"""Files as people save them read the same; hostile ones are refused with a place."""

import os

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from eidos import AgentValidationError, EidosWarning, load
from eidos.syntax.files import decode

CLEAN = {
    "a.yaml": "name: Café\nbriefing: |\n  One\n  Two\n",
    "a.json": '{"name": "Café",\n "briefing": "One\\nTwo"}\n',
    ".claude/agents/a.md": "---\nname: Café\ndescription: d\n---\nOne\nTwo\n",
}
SAVINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-32": lambda text: text.encode("utf-32"),
    "blank tail": lambda text: f"{text}\n \n".encode(),
}


def refusal_of(path):
    with pytest.raises(AgentValidationError) as caught:
        load(path)
    (problem,) = caught.value.problems
    return problem.code, problem.line, problem.column


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.filterwarnings("ignore:.*byte-order mark")  # Claude Code itself cannot read past one.
def test_a_file_as_people_save_it_reads_the_same(write, name, saving):
    agent = load(write(name, SAVINGS[saving](CLEAN[name])))
    assert (agent.name, agent.briefing) == ("Café", "One\nTwo")


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize(
    ("change", "warning"),
    [
        (lambda text: text.encode("cp1252"), "Windows-125"),
        (lambda text: text.encode("utf-16-be"), "utf-16-be"),
        (lambda text: text.replace("One", "O\u200bn\x07e").encode(), "dropped"),
        (lambda text: text.replace("\\nT", "\u2028T").replace("Caf", "C\ufeffaf").encode(), "U+"),
        (lambda text: text.replace("One", "\x1b[32mOne\x1b[0m").encode(), "dropped"),
    ],
)
def test_noise_is_mended_with_a_warning(write, name, change, warning):
    with pytest.warns(EidosWarning, match=warning):
        agent = load(write(name, change(CLEAN[name])))
    assert (agent.name, agent.briefing) == ("Café", "One\nTwo")


@given(st.text(st.characters(exclude_categories=["Cc", "Cs", "Cf", "Z"]), min_size=1))
@example("é")
@example("├── ✅ │ ⚠️ ═══ 🚀")
@example("# coding: cp1252\nCafé")
def test_unicode_is_never_taken_for_another_encoding(text):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32"):
        assert decode(text.encode(encoding)) == (text, [])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Никогда не удаляй файлы.", "cp1251"),
        ("Ne supprimez jamais les données de l'équipe.", "cp1252"),
        ("Don’t delete — ever. It costs £5.", "cp1252"),
        ("Nigdy nie usuwaj plików użytkownika.", "cp1250"),
        ("ファイルを削除しないでください。", "cp932"),
        ("Café", "utf-16-le"),
    ],
)
def test_a_guessed_encoding_is_read_with_a_warning(text, encoding):
    text = f"---\nname: a\ndescription: Helper.\n---\n{text}\n"
    read, (warning,) = decode(text.encode(encoding))
    assert (read, warning.code, warning.severity) == (text, "encoding", "warning")


@pytest.mark.parametrize("text", ["é", "ÉTÉ\n", "name: Zoë\n", "“Größe” – 5 €", "it’s"])
def test_a_short_windows_file_is_not_taken_for_utf_16(text):
    read, (warning,) = decode(text.encode("cp1252"))
    assert (read, warning.code, warning.severity) == (text, "encoding", "warning")


def test_yaml_surprises_stay_text_where_text_is_meant(write):
    agent = load(
        write(
            "a.yaml",
            """
            name: 007
            jurisdiction: NO
            version: 1.10
            model_version: 2026-01-01
            slot: true
            data_handling_policy: |
              Keep nothing
              for long.
            disposition: {can_delegate: yes}
            capabilities: [{name: 12:30, tags: [on, 1e3], epistemic_domains: {no: 1}}]
            hosts: {claude: {maxTurns: 3, background: true, color: no}}
            """,
        )
    )
    assert (agent.name, agent.jurisdiction, agent.version) == ("007", "NO", "1.10")
    assert (agent.model_version, agent.slot) == ("2026-01-01", "true")
    assert agent.data_handling_policy == "Keep nothing for long."
    assert agent.disposition.can_delegate is True
    assert agent.capabilities[0].to_dict() == {
        "name": "12:30",
        "tags": ["on", "1e3"],
        "epistemic_domains": {"no": 1.0},
    }
    assert agent.hosts == {"claude": {"maxTurns": 3, "background": True, "color": "no"}}


def test_json_keeps_a_versions_digits_and_may_have_comments(write):
    agent = load(write("a.json", '{"name": "a // b,]", /* c */ "version": 1.10, // d\n}'))
    assert (agent.name, agent.version) == ("a // b,]", "1.10")


def test_anchors_and_merges_work(write):
    text = "name: a\ncapabilities:\n- &x {name: one, tags: [t]}\n- {<<: *x, name: two}"
    assert load(write("a.yaml", text)).capabilities[1].tags == ("t",)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("name", "content", "refusal"),
    [
        ("a.yaml", b" \n", ("empty-file", 1, 1)),
        ("a.yaml", b"# only a comment\n", ("empty-file", 1, 1)),
        ("a.md", bytes(range(256)) * 9, ("binary-file", 1, 1)),
        ("a.md", b"x" * (16 * 2**20 + 1), ("too-large", 1, 1)),
        ("a.yaml", b"name: " + b"[" * 500, ("too-deep", 1, 56)),
        ("a.json", b"[" * 10**6, ("too-deep", 1, 51)),
        ("a.md", b"---\nname: " + b"[" * 500 + b"\n---\n", ("too-deep", 2, 56)),
        ("a.yaml", BOMB, ("too-large", 18, 18)),
        ("a.yaml", f"a: &a {'x' * 10**6}\nb: [{'*a,' * 20}]", ("too-large", 2, 50)),
        ("a.yaml", "name: &a [*a]", ("syntax", 1, 11)),
        ("a.yaml", "name: !!python/object:os.system x", ("syntax", 1, 7)),
        ("a.yaml", "name: a\nslot: b: c", ("syntax", 2, 8)),
        ("a.yaml", "name: a\nname: b", ("duplicate-key", 2, 1)),
        ("a.json", '{"name": "a",\n "name": "b"}', ("duplicate-key", 2, 2)),
        ("a.json", '{"name": "a"\n "slot": "b"}', ("syntax", 2, 2)),
        ("a.json", '{"name": "a\\u202e"}', ("hidden-character", 1, 10)),
        ("a.md", "Fine.\nBe \U000e0041\U000e0042good.", ("hidden-character", 2, 4)),
        ("a.md", "Hi\ufe01\ufe02\U000e0150", ("hidden-character", 1, 3)),
        ("a.md", "---\nname: a\nNo end.", ("syntax", 1, 1)),
        ("a.md", "é\n".encode() + b"\xe9", ("encoding", 2, 1)),
        ("a.md", "Café ".encode("utf-8-sig") + b"\x92", ("encoding", 1, 6)),
        ("a.md", "Oné\rTwo ".encode() + "”".encode()[1:], ("encoding", 2, 5)),
        ("a.md", "name: a".encode("utf-16")[:-1], ("encoding", 1, 1)),
        ("a.md", "日本語です".encode("utf-16") + b"\x01\xd8AA", ("encoding", 1, 1)),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_file_is_refused_at_its_place(write, name, content, refusal):
    assert refusal_of(write(name, content)) == refusal


def test_nesting_past_the_parsers_own_limit_is_refused_the_same_way(write):
    assert refusal_of(write("a.yaml", b"name: " + b"[" * 10**6))[0] == "too-deep"


def test_a_missing_file_and_a_pipe_are_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.yaml")
    assert refusal_of(tmp_path / "pipe.yaml")[0] == "unreadable"
    assert refusal_of(tmp_path / "absent.yaml")[0] == "unreadable"
