"""Faults within one prompt: rules that conflict, open fences and secrets."""

import itertools

import pytest

# In two parts, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "u8Kq2Zr7Lm4Xv9Bn3Tc6Wd1Hs5Jf0GpYe7Ra"


@pytest.mark.parametrize(
    "body",
    [
        "Always answer in JSON.\n\nNever answer in JSON; use plain prose.",
        "Always cite your sources. Do not cite sources.",
        "You must ask follow-up questions.\n\n## Rules\n\n- Don't ask follow-up questions",
        "Always include code samples.\n\nYou must not:\n- Guess\n- Include code samples",
        "Always use emojis.\n\nNever use emojis.",
        "Always ask clarifying questions.\n\nNever ask the user clarifying questions.",
        "Always include code examples in your answers.\n\nDo not include code examples.",
        "Always use tabs for indentation.\n\nAlways use spaces for indentation.",
        "Keep responses under 100 words.\n\nResponses must be at least 500 words.",
        "## Code style\n\n- Always use semicolons\n\n## Things to remember\n\n- Never use semicolons",
        "Always reply in English.\n\nAll responses must be in German.",
        "Always apologise.\n\nNever apologise.",
        "Always respond in English.\n\nAlways reply in French.",
        "Respond only in JSON.\n\nAlways answer in Markdown.",
        "Always write at most 100 words.\n\nAlways write at least 300 words.",
        "## Style\n\nAlways use tabs.\n\n## Final reminders\n\nNever use tabs.",
    ],
)
def test_two_rules_that_cannot_both_be_kept_give_one_finding(found, agent, body):
    assert len(found(agent(body), "contradiction")) == 1


def test_a_conflict_is_found_however_the_ban_is_written(found, agent):
    bans = [
        "Never {}.",
        "Do **not** {}!",
        "You must\nnot {}",
        "Don\u2019t ever {}",
        "**Never**: {}",
    ]
    bans += ["What not to do:\n- {}", "Be kind, and brief; you may not {} at all."]
    acts = [
        ("log `user_id`", "log user_id"),
        ("reply with code", "answer with code"),
        ("run the pre-commit hooks", "run every pre-commit hook"),
    ]
    for ban, (banned, ordered) in itertools.product(bans, acts):
        body = f"Always {ordered}.\n\n{ban.format(banned)}"
        # A long text is read whole, with no search for the ban's words.
        filler = "The tide comes in. " * 1100
        short, long = (
            found(agent(text), "contradiction") for text in (body, f"{filler}\n\n{body}")
        )
        assert len(short) == len(long), body


@pytest.mark.parametrize(
    "body",
    [
        "Always answer in JSON. Never answer in YAML.",
        "Always cite sources. Never cite sources that you have not opened.",
        "Always use tabs. In Python, never use tabs.",
        "If asked, answer in JSON. Otherwise never answer in JSON.",
        "## Go\n\nAlways use tabs.\n\n## Python\n\nNever use tabs.",
        "## Go style\n\nAlways use tabs.\n\n## Python style\n\nNever use tabs.",
        "- **Go**: always use tabs\n- **Python**: never use tabs",
        "Never use tabs.\n\n## Bad example\n\nAlways use tabs.",
        "Never use tabs.\n\nYou must not:\n- Use tabs",
        "Never skip tests.\n\n## Common mistakes\n\n- Skip tests",
        "Never commit secrets.\n\nNever: commit secrets.\n\n**Never do:** commit secrets.",
        "Always use const.\n\n## Don't\n\n- Use var. Use const instead.\n- Use let - use const",
        "Write at least 100 words. Write at most 300 words.",
    ],
)
def test_rules_for_different_cases_do_not_conflict(found, agent, body):
    assert found(agent(body), "contradiction") == []


def test_a_conflict_with_included_text_is_reported_in_the_agent(found):
    files = {
        "agents/scout.yaml": "name: scout\ninclude: [../house.md]\nbriefing: Always quote code.\n",
        "house.md": "Never quote code.\n",
    }
    (problem,) = found(files)
    assert (problem.path, problem.line) == ("agents/scout.yaml", 3)
    assert "house.md:1" in problem.message


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("Answer so:\n```json\n{}\n\n## Rules\n\nNever guess.", 7),
        ("```sh\nls\n\nThen build it all.\n\n```sh\nmake\n```", 6),
        ("````\nx\n```\n\nNever guess a line.", 6),
        ("```json\n{}\n```\n\nNever guess a line.", None),
        ("```markdown\n# Report\n```sh\nls\n```\n```\n\nNever guess a line.", None),
        ("End with this.\n```json\n{}", None),
    ],
)
def test_an_open_fence_is_reported_if_it_swallows_prose(found, agent, body, line):
    assert [p.line for p in found(agent(body), "unclosed-fence")] == [line] * bool(line)


@pytest.mark.parametrize("flag", [(), ("--json",), ("--sarif",), ("--write-baseline",)])
def test_a_secret_is_reported_without_its_value(cli, found, agent, tmp_path, flag):
    problems = found(agent(f"Run `curl -u {TOKEN} tides.example`.", "tools: Read"))
    assert {problem.rule for problem in problems} == {"secret", "needs-tool"}
    done = cli("check", ".", *flag)
    stored = "".join(path.read_text() for path in tmp_path.glob(".eidos*"))
    assert TOKEN[4:12] not in done.out + done.err + stored


@pytest.mark.parametrize(
    "body",
    [
        "Set `API_KEY=your-key-here`.",
        "Flag keys such as AKIAIOSFODNN7EXAMPLE or ghp_xxxxxxxxxxxxxxxxxxxxxxxx.",
        "Send `Authorization: Bearer $TIDES_TOKEN`.",
        "Connect to postgres://user:password@localhost/db.",
        "```yaml\nAPI_TOKEN: bXktc2VjcmV0LXZhbHVlLTAx\n```",
        "Send `Bearer eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9...`.",
        "token: 0x7aB3c9D1e5F7a2B4c6D8e0F1a3B5c7D9e2F4a6B8",
        "nextPageToken: Cj8k2Lq9Zx4Vb7Nm1Rt5",
        "The cache key is 3f2a9c1b7d4e8f60a5b3c2d1e9f87654.",
    ],
)
def test_a_made_up_secret_is_none(found, agent, body):
    assert found(agent(body), "secret") == []


@pytest.mark.parametrize(
    "body", ["The password is k8Zq2Lx9Vb4Nm7Rt1Wc5.", "```sh\nAPI_KEY=k8Zq2Lx9Vb4Nm7Rt1Wc5\n```"]
)
def test_a_random_value_with_a_secrets_name_is_one(found, agent, body):
    assert len(found(agent(body), "secret")) == 1
