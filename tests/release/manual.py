"""Tells which lines of `surface.py` a release's manual shows. Only those are a promise."""

import re

from release.surface import PACKAGES, REQUIRES


class Manual:
    def __init__(self, docs):
        pages = {path.stem: path.read_text("utf-8") for path in docs.glob("*.md")}
        self._api, self._serving = pages.pop("python"), pages["serving"]
        self._text = "\n\n".join(pages.values())
        on_json = [part for part in self._text.split("\n\n") if re.search("`--json`|JSON", part)]
        spans = re.findall(r"`([^`]+)`", "\n".join(part for part in on_json if "```" not in part))
        self._json_keys = set(re.findall(r"(?<![\w-])\w+", " ".join(spans)))

    def tells(self, kind, line):
        if kind == "python":
            return self._tells_of_name(line)
        if kind == "json":
            return set(re.findall(r"\.([^.\[]+)", line)) <= self._json_keys
        if kind == "flags":
            return all(flag in self._text for flag in re.findall(r" (-[\w-]+)", line))
        route, gives, key = line.partition(" gives ")
        # For what a request takes, the manual sends the user to the OpenAPI document.
        row = re.search(rf"`{re.escape(route.replace('agent_id', 'id'))}` \|(.*)", self._serving)
        return not gives or bool(row and re.search(rf"\b{key}\b", row[1]))

    def _tells_of_name(self, line):
        package = max((name for name in PACKAGES if line.startswith(f"{name}.")), key=len)
        name, rest = re.fullmatch(r"([\w.]+)(.*)", line.removeprefix(f"{package}.")).groups()
        entry = self._entry(name)
        owner, _, member = name.partition(".")
        if member and not entry:
            return not rest and f"`{member}`" in self._entry(owner)
        if rest.startswith(" = "):
            return f"`{rest[3:]}`" in (self._text if name == "Code" else entry)
        if rest.startswith("("):
            is_called = re.search(rf"\b{re.escape(name)}\(", self._api + self._text)
            return bool(is_called)
        return bool(entry) or REQUIRES not in rest

    def _entry(self, name):
        found = re.search(rf"(?m)^- `(?:await )?{re.escape(name)}[(`].*", self._api)
        return found[0] if found else ""
