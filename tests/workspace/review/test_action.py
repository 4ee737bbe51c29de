"""The Action's last step, as `action.yml` has it, against a stand-in for GitHub's REST API."""

import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[3]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
RULES = "Never push to main.\n\nSee @docs/gone.md first.\n"


def post(login, body, **more):
    user = {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}
    return {"user": user, "body": body, "created_at": "1", "updated_at": "1"} | more


class GitHub(BaseHTTPRequestHandler):
    def answer(self):
        state, (path, _, query) = self.server, self.path.partition("?")
        request = f"{self.command} {path.removeprefix('/repos/shop/site/')}"
        status, data, link = 200, {}, None
        if self.headers["Authorization"] != "Bearer job-token":
            status = 401
        elif request in ("GET issues/7/comments", "GET pulls/7/reviews"):
            items = state.comments if "issues" in request else state.reviews
            end = 100 * int(re.search(r"\bpage=(\d+)", query)[1])
            data = [{"id": n} | item for n, item in enumerate(items)][end - 100 : end]
            link = '<next-page>; rel="next"' if len(items) > end else None
        elif found := re.fullmatch("GET collaborators/(.+)/permission", request):
            data = {"permission": "write" if found[1] in ("author", "colleague") else "read"}
        elif state.is_fork:
            status, data = 403, {"message": "Resource not accessible by integration"}
        else:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
            if request == "POST issues/7/comments":
                status = 201
                state.comments.append(post("github-actions[bot]", body))
            else:
                state.comments[int(request.removeprefix("PATCH issues/comments/"))]["body"] = body
        self.send_response(status)
        if link:
            self.send_header("Link", link)
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())

    do_GET = do_POST = do_PATCH = answer  # noqa: N815

    def log_message(self, *arguments):
        pass


@pytest.fixture
def github():
    with ThreadingHTTPServer(("127.0.0.1", 0), GitHub) as server:
        server.comments, server.reviews, server.is_fork = [], [], False
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(github, git, commit, tmp_path, tmp_path_factory):
    commit({"CLAUDE.md": RULES})
    base, temp = git("rev-parse", "HEAD").strip(), tmp_path_factory.mktemp("runner")
    (temp / "eidos/bin").mkdir(parents=True)
    # In place of the installation: this checkout's own code.
    start = f"import runpy, sys; sys.path.insert(0, '{ROOT}/src'); "
    start += "runpy.run_path(sys.argv[1], run_name='__main__')"
    (temp / "eidos/bin/python").write_text(
        f'#!/bin/sh\nexec {sys.executable} "$1" -c "{start}" "$2"'
    )
    (temp / "eidos/bin/python").chmod(0o755)

    def run_step(body=None, **inputs):
        pull = {"number": 7, "base": {"sha": base}} | post("author", body)
        (temp / "event.json").write_text(json.dumps({"pull_request": pull}))
        given = {name: about["default"] for name, about in ACTION["inputs"].items()}
        given |= {"token": "job-token"} | {k.replace("_", "-"): v for k, v in inputs.items()}
        step = ACTION["runs"]["steps"][-1]
        env = {
            key: given[re.search(r"inputs\.(\S+)", text)[1]] for key, text in step["env"].items()
        }
        env |= {
            "RUNNER_TEMP": str(temp),
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_EVENT_NAME": "pull_request",
            "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_STEP_SUMMARY": str(temp / "summary.md"),
            "GITHUB_REPOSITORY": "shop/site",
            "GITHUB_API_URL": f"http://127.0.0.1:{github.server_port}",
        }
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", step["run"]],
            cwd=tmp_path,
            env=os.environ | env,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert done.stderr == ""
        return done.returncode, done.stdout.splitlines(), temp / "summary.md"

    return run_step


def acceptance(github):
    return re.search(r"Eidos-Accept:[ \w]+", github.comments[-1]["body"])[0]


def test_it_annotates_what_is_new_and_keeps_one_comment(run, github, commit):
    assert (run()[:2], github.comments) == ((0, []), [])
    github.comments += [post("stranger", "<!-- eidos-review -->")] + [post("stranger", "+1")] * 100
    commit({"CLAUDE.md": RULES.replace("Never", "Always") + "And @docs/lost.md too.\n"})
    status, lines, _ = run()
    titles = [
        re.search(r"file=CLAUDE.md,line=(\d),title=([\w-]+)::", line).groups() for line in lines
    ]
    assert (status, titles) == (1, [("1", "rule-reversed"), ("4", "missing-file")])
    assert run(body=acceptance(github))[0] == 0
    assert len(github.comments) == 102
    assert "1 accepted" in github.comments[-1]["body"]


def test_acceptance_may_have_to_come_from_a_colleague(run, github, commit):
    commit({"CLAUDE.md": RULES.replace("Never", "Always")})
    run()
    line = acceptance(github)
    commit(message=f"Accept\n\n{line}")
    github.comments += [post("author", line), post("stranger", line), post("other[bot]", line)]
    github.comments += [post("colleague", line, updated_at="2"), post("colleague", f"> {line}")]
    github.reviews += [post("colleague", line, state="DISMISSED")]
    assert run(body=line, independent_acceptance="true")[0] == 1
    github.reviews += [post("colleague", line, state="APPROVED")]
    assert run(independent_acceptance="true")[0] == 0


def test_a_fork_gets_a_summary_and_none_of_its_text_is_run(run, github, commit, tmp_path):
    github.is_fork = True
    hostile = "open('ran', 'w')"
    commit({"httpx2.py": hostile, "sitecustomize.py": hostile, "CLAUDE.md": "Hello."})
    commit({".claude/commands/a\n::stop-commands::x.md": "Hello."})
    status, lines, summary = run(fail_on="agent-added")
    assert (status, (tmp_path / "ran").exists()) == (1, False)
    assert {re.match(r"::(\w+)", line)[1] for line in lines} == {"error", "notice"}
    assert "rule-removed" in summary.read_text()


def test_a_refused_token_fails_the_job(run):
    status, lines, _ = run(token="expired")
    assert (status, "401" in lines[0]) == (1, True)


def test_actionlint_accepts_the_steps_and_the_workflow_of_the_manual(program, git, write, tmp_path):
    write("action.yml", (ROOT / "action.yml").read_text())
    manual = re.search(r"(?s)```yaml\n(on:.*?)```", (ROOT / "docs/review.md").read_text())[1]
    write(".github/workflows/manual.yml", re.sub(r"uses: OWNER/\S+", "uses: ./", manual))
    # actionlint reads only an action's inputs, so its steps are also given to it as a job.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    write(".github/workflows/steps.yml", yaml.safe_dump(steps))
    done = subprocess.run(
        [program("actionlint")],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert (done.returncode, done.stdout) == (0, "")
