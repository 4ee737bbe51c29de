"""What is called a secret is masked however it is printed, and a placeholder is none."""

import json

import pytest
import tomli_w
import yaml

from eidos import AgentDescriptor
from eidos.syntax.credentials import (
    descriptor_secrets,
    masked,
    secret_keys,
    secrets_in,
    without_secrets,
)

WORD = "sesame"
WORDY = "dummyDUMMYtest1234567890fakeexamplek"
KEY_LINE = "q7Zp3kV9mW2x" * 5 + "Lm4t"
PEM = f"-----BEGIN PRIVATE KEY-----\n{KEY_LINE}\n{WORD * 9}\n{WORD}==\n-----END PRIVATE KEY-----\n"
SETTINGS = [
    {"env": {"MAPS_TOKEN": f"open-{WORD}", "DEBUG": "verbose"}},
    {"env": {"STRIPE_KEY": f"open-{WORD}-now"}},
    {"API key": WORD},
    {"password": f"open {WORD} now"},
    {"password": f'it\'s "a", #{WORD}'},
    {"password": f"a,b]{WORD}"},
    {"secret": f"first\n{WORD}\n"},
    {"headers": {"Authorization": f"Bearer {WORD}"}},
    {"headers": {"Cookie": f"a=b; id={WORD}"}},
    {"headers": [{"name": "X-API-Key", "value": WORD}, {"name": "Accept", "value": "verbose"}]},
    {"headers": [{"value": "verbose", "name": "Accept"}, {"value": WORD, "name": "X-API-Key"}]},
    {"args": ["serve", "--api-key", WORD, "verbose"]},
    {"args": ["--quiet", "--token", WORD]},
    {"args": [f"--token={WORD}"]},
    {"command": f"serve --token {WORD}1 verbose"},
    {"command": f'curl -H "Authorization: Bearer {WORD}" verbose'},
    {"allow": [f"Bash(mysql -u root -p{WORD} verbose)"]},
    {"command": f"mysqldump -p{WORD} -P 3306 verbose"},
    {"command": f"sshpass -p {WORD} ssh -p verbose"},
    {"command": f"redis-cli -h db -a {WORD} verbose"},
    {"command": f"docker login -u me -p {WORD} verbose"},
    {"command": f'DB_PASSWORD="{WORD}" verbose'},
    {"url": f"https://tools.example/mcp?api_key={WORD}&a=verbose"},
    {"url": f"postgresql://me:{WORD}@db.example/verbose"},
    {"note": "ghp" + f"_{WORD * 4}"},
    {"note": PEM},
]
PRINTERS = {
    "yaml": lambda data: yaml.safe_dump(data, sort_keys=False),
    "yaml flow": lambda data: yaml.safe_dump(data, default_flow_style=True, sort_keys=False),
    "json": json.dumps,
    "json indented": lambda data: json.dumps(data, indent=2),
    "toml": tomli_w.dumps,
    "toml multiline": lambda data: tomli_w.dumps(data, multiline_strings=True),
}


@pytest.mark.parametrize("printer", PRINTERS)
@pytest.mark.parametrize("margin", ["", "+", "-", "+ ", "- "])
def test_a_secret_in_data_is_masked_however_the_data_is_printed(printer, margin):
    for data in SETTINGS:
        assert list(secret_keys(data))
        printed = "".join(margin + line for line in PRINTERS[printer](data).splitlines(True))
        shown = without_secrets(printed)
        assert WORD not in shown
        assert (len(shown), shown.count("verbose")) == (len(printed), printed.count("verbose"))


@pytest.mark.parametrize("data", SETTINGS)
def test_masked_data_holds_no_secret(data):
    assert WORD not in str(masked(data))
    assert str(masked(data)).count("verbose") == str(data).count("verbose")


@pytest.mark.parametrize(
    "text",
    [
        f"token: >-\n  {WORD}\nmodel: verbose",
        f"env:\n  TOKEN:\n    {WORD}\n  DEBUG: verbose",
        f"   - name: API_TOKEN\n-    value: {WORD}1\n+    value: {WORD}2\n verbose",
        f"env.TOKEN = '{WORD}' # verbose",
        f"redis-cli --pass {WORD} verbose",
        f"redis-cli -a  {WORD}|verbose",
        f"docker login -p={WORD}&&verbose",
        f'mysql -e "select 1;" -p{WORD};verbose',
        f"mysql -u root \\\n  -p{WORD}`verbose`",
        f'sshpass -p "two {WORD}" verbose',
        f"curl -u 'me:a;{WORD}' verbose",
        f'curl -u me:"a&{WORD}" verbose',
        f'curl -d "5\\" disk" -u me:{WORD} -H "verbose"',
        f"mysql -p'a`{WORD}' verbose",
        json.dumps(f'sshpass -p "two {WORD}" verbose'),
        json.dumps({"line": json.dumps({"token": WORD, "debug": "verbose"})}),
        json.dumps(f"verbose\n{'ghp'}_{WORD * 6}"),
    ],
)
def test_a_secret_is_masked_as_people_write_it(text):
    assert WORD not in without_secrets(text)
    assert "verbose" in without_secrets(text)


@pytest.mark.parametrize(
    "text",
    [
        "env: {TOKEN: '${TOKEN}', KEY_FILE: a.pem}\nmax_tokens: 100000",
        "token: ${{ secrets.TOKEN }}",
        "credentials:\n  file: a.json",
        "args: [--token, --quiet]",
        'Run "mysql -u root -p" to log in.',
        "Never share a token: ask the user for one.",
        "Never share a password: ask the user for one.",
    ],
)
def test_what_only_names_a_secret_is_shown(text):
    assert without_secrets(text) == text


@pytest.mark.parametrize(
    ("prefix", "length"),
    [("ghp_", 36), ("github_pat_", 82), ("sk-ant-api03-", 95), ("sk_live_", 24), ("AIza", 35)],
)
def test_a_token_of_full_length_is_a_secret_whatever_words_it_holds(prefix, length):
    token = prefix + (WORDY * 3)[:length]
    assert secrets_in(f"Use {token}.") == [(4, 4 + len(token))]


@pytest.mark.parametrize(
    "token",
    [
        "ghp_" + "x" * 36,
        "ghp_" + "1234567890abcdefghijklmnopqrstuvwxyz",
        "ghp_" + WORDY[:24],
        "sk-your-key-here",
        "sk-proj-put-your-own-key-from-the-dashboard-here",
        "AKIA" + "IOSFODNN7EXAMPLE",
    ],
)
def test_a_placeholder_is_no_secret(token):
    assert secrets_in(f"Use {token}.") == []


def test_a_descriptors_secrets_are_found_in_prompts_and_settings():
    agent = AgentDescriptor(
        name="a",
        briefing=f"Use ghp_{WORDY}.",
        constraints=["Set API_KEY=your-key.", f"Log in with ghp_{WORDY}."],
        hosts={"claude": {"env": {"TOKEN": WORD}}},
    )
    places = {keys[:2] for keys in descriptor_secrets(agent.to_dict())}
    assert places == {("briefing",), ("constraints", 1), ("hosts", "claude")}
