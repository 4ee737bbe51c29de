"""The GitHub Action: check and review a pull request, annotate it, and keep one comment."""

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import httpx2

from eidos.errors import AgentValidationError, EidosError
from eidos.problems import Problem, errors_in
from eidos.project.cache import ProjectCache
from eidos.syntax.credentials import without_secrets
from eidos.tree.commit import Commit
from eidos.tree.tree import Tree
from eidos.workspace import review_agents
from eidos.workspace.lint.baseline import new_findings, record
from eidos.workspace.lint.scope import checked_by_settings
from eidos.workspace.review.history import keys_in
from eidos.workspace.review.reports import markdown_report, message

MARK = "<!-- eidos-review -->"
ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
Json = dict[str, Any]


def main() -> int:
    """Give 1 if the pull request brings a new error or a risky change that is not accepted."""
    pull = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes()).get("pull_request")
    if not pull or os.environ["GITHUB_EVENT_NAME"] == "pull_request_target":
        raise EidosError("Run this on `pull_request` and `pull_request_review`.")
    choice = os.environ["INDEPENDENT_ACCEPTANCE"].lower()
    if choice not in ("true", "false"):
        raise EidosError("independent-acceptance must be true or false.")
    with httpx2.Client(
        base_url=f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/",
        headers={"Authorization": f"Bearer {os.environ['TOKEN']}"},
        timeout=30,
    ) as github:
        return gate(github, pull, is_independent=choice == "true")


def gate(github: httpx2.Client, pull: Json, *, is_independent: bool) -> int:
    """Check, review and report."""
    comments = list(listed(github, f"issues/{pull['number']}/comments"))
    reviews = listed(github, f"pulls/{pull['number']}/reviews")
    # Whoever can write to the repository can edit another's comment.
    posts = [comment for comment in comments if comment["updated_at"] == comment["created_at"]]
    posts += (review for review in reviews if review["state"] in ("APPROVED", "COMMENTED"))
    keys = [] if is_independent else keys_in(pull["body"] or "")
    for post in posts:
        found = [] if MARK in (post["body"] or "") else keys_in(post["body"] or "")
        if found and post["user"]:
            is_author = post["user"]["login"] == pull["user"]["login"]
            if not is_independent if is_author else can_write(github, post["user"]):
                keys += found
    review = review_agents(
        base=pull["base"]["sha"],
        accept=keys,
        trailers=not is_independent,
        fail_on=os.environ["FAIL_ON"].replace(",", " ").split(),
    )
    problems = list(dict.fromkeys([*review.problems, *new_problems(review.base)]))
    for change in review.changes:
        if change.blocks:
            annotate("error", message(change), change.kind, change.path, change.line)
    for problem in problems:
        annotate(problem.severity, problem.message, problem.rule, problem.path, problem.line)
    review = replace(review, problems=tuple(errors_in(problems)))
    where = "a review by someone other than the author" if is_independent else "a review or commit"
    report = markdown_report(review, where)
    with open(os.environ["GITHUB_STEP_SUMMARY"], "a", encoding="utf-8") as summary:
        summary.write(report)
    own = [c for c in comments if (c["body"] or "").startswith(MARK) and is_trusted(github, c)]
    body = {"body": f"{MARK}\n{report}"}
    if own:
        tell_if_refused(github.patch(f"issues/comments/{own[0]['id']}", json=body))
    elif review.changes or review.problems or review.unread:
        tell_if_refused(github.post(f"issues/{pull['number']}/comments", json=body))
    return 0 if review.passed else 1


def listed(github: httpx2.Client, path: str) -> Iterator[Json]:
    """Read every page of a list."""
    for page in range(1, 101):
        response = github.get(path, params={"per_page": 100, "page": page}).raise_for_status()
        yield from response.json()
        if "next" not in response.links:
            return


def can_write(github: httpx2.Client, user: Json) -> bool:
    """Tell whether a person may push to the repository."""
    if user["type"] == "Bot":
        return False
    response = github.get(f"collaborators/{user['login']}/permission")
    return response.is_success and response.json()["permission"] in ("admin", "write")


def is_trusted(github: httpx2.Client, comment: Json) -> bool:
    """Tell a comment of this action's from a stranger's copy, which they could rewrite."""
    user = comment["user"]
    return bool(user) and (user["type"] == "Bot" or can_write(github, user))


def tell_if_refused(response: httpx2.Response) -> None:
    """Say where the report is if it could not be posted. A fork's token cannot write."""
    if not response.is_success:
        print(f"::notice::No comment was written ({response.status_code}). See the job's summary.")


def new_problems(base: str) -> list[Problem]:
    """List what `check` finds now, and did not find at the base."""
    root = Path.cwd()
    baseline = Path(os.environ["RUNNER_TEMP"], "eidos-baseline.json")
    baseline.unlink(missing_ok=True)
    with Commit(root, base, ()) as commit:
        record(checked(Tree(root, storage=commit)), baseline, [])
    return new_findings(checked(Tree(root)), baseline)


def checked(tree: Tree) -> list[Problem]:
    """Check a whole tree, as `eidos check .` does."""
    try:
        return checked_by_settings(tree, [Path()], None, [], ProjectCache(tree))[0]
    except AgentValidationError as error:
        return list(error.problems)


def annotate(level: str, text: str, title: str, path: str | None, line: int | None) -> None:
    """Print a workflow command. Escaped, no text of a file's can start another."""
    in_property = str.maketrans(ESCAPES | {":": "%3A", ",": "%2C"})
    place = f"file={(path or '.').translate(in_property)},line={line or 1}"
    words = without_secrets(text).translate(str.maketrans(ESCAPES))
    print(f"::{level} {place},title={title}::{words}")


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (EidosError, httpx2.HTTPError) as error:
        annotate("error", str(error), "eidos", None, None)
        sys.exit(1)
