"""Which format a file is in: by a folder above it, then by its name, then by its shape."""

import functools
import json
import re
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from eidos.hosts.codex import format as codex
from eidos.hosts.header import header_of, text_of
from eidos.hosts.host import DATA, JSON, MARKDOWN, TOML, YAML, Fit, Host
from eidos.hosts.native import format as native
from eidos.hosts.registry import HOSTS, PLAIN_TEXT
from eidos.hosts.source import SourceFile
from eidos.problems import Code, Problem

_BY_FOLDER = {
    tuple(folder.split("/")): host
    for host in HOSTS.values()
    if host not in (native.HOST, PLAIN_TEXT)
    for folder in (host.name, *host.folders)
}
_SAMPLE = 65_536
_ABOUT_AGENTS = re.compile(r"(?i)agent|prompt|instruct|system|persona|role|model|tool")


def detect(source: SourceFile, *, named: bool) -> Host | None:
    """The file's format. A file found by a scan may have none; one that was `named` has one."""
    suffix = source.suffix
    by_folder, by_name = _folder_host(source.path.absolute().parent), _name_host(source.path)
    if by_folder and suffix in by_folder.suffixes and by_folder.fit(source):
        return by_folder
    if by_name:
        return by_name

    fits = {host: host.fit(source) for host in HOSTS.values() if suffix in host.suffixes}
    best = max(fits, key=fits.__getitem__, default=PLAIN_TEXT)
    fit = fits.get(best, Fit.NO)
    if fit is Fit.NO and suffix in TOML:
        return codex.HOST if named else None
    if fit is Fit.NO:
        if suffix not in DATA and (named or _among_agents(source.path)):
            source.problems += _unread_keys(source) or _lacks_a_header(source, by_folder)
        return (native.HOST if suffix in DATA else PLAIN_TEXT) if named else None
    if fit is Fit.POSSIBLE and not (named or suffix in YAML or _among_agents(source.path)):
        return None
    if not named and _is_look_alike(source, best, fit):
        return None
    if fit is not Fit.SURE and best is not native.HOST:
        home = f"Move it to {best.folders[0]}/, or pass" if best.folders else "Pass"
        detail = f"The format was guessed to be {best.name}. {home} --from to be sure."
        source.problems.append(Problem(Code.GUESSED_FORMAT, detail, (), "warning", None, 1, 1))
    return best


def _is_look_alike(source: SourceFile, host: Host, fit: Fit) -> bool:
    """Whether this is a package's manifest or a site's page, with nothing of an agent about it."""
    steps = source.path.absolute().parts[-3:]
    if any("agent" in step.lower() and step != ".agents" for step in steps):
        return False
    if host is native.HOST:
        keys = [key for root in source.documents for key in root.entries]
        is_other = "version" in keys and (fit is not Fit.SURE or {*keys} == {"name", "version"})
    elif fit is not Fit.SURE and source.suffix in MARKDOWN:
        header = header_of(source)
        keys, name = list(header.entries), str(text_of(header, "name"))
        is_addressed = re.search(r"(?i)\byour?\b", source.page.body)
        is_a_page = source.path.stem.isupper() or (name != name.lower() and not is_addressed)
        is_other = len(keys) > 2 and is_a_page
    else:
        return False
    return is_other and not any(map(_ABOUT_AGENTS.search, keys))


def _unread_keys(source: SourceFile) -> list[Problem]:
    """A warning for plain text that was meant as an agent's file, whose keys now do nothing."""
    keys = re.findall(
        r'(?mi)^[ \t{"]*(name|description|tools|capabilities)"? *[:=]', source.text[:2000]
    )
    if len({key.lower() for key in keys}) < 2:
        return []
    detail = (
        "The keys in this file are not read. Front matter needs --- on line 1 and after its keys, "
        "which are in lower case; a descriptor's file name ends in .yaml or .json."
    )
    return [Problem(Code.UNREAD_KEYS, detail, severity="warning")]


def _lacks_a_header(source: SourceFile, host: Host | None) -> list[Problem]:
    """A warning for a prompt among a host's agents. Other text there may be shared notes."""
    is_a_prompt = re.search(r"(?m)^You are (?:an?|the) ", source.text[:1000])
    if not (host and is_a_prompt and source.suffix in host.suffixes and _among_agents(source.path)):
        return []
    detail = f"There is no front matter, so {host.product} does not load this agent. Add it."
    return [Problem(Code.MISSING_HOST_KEY, detail, severity="warning")]


def seems_an_agent(path: Path, text: str) -> bool | None:
    """Whether a file that cannot be parsed was meant as an agent. None if nothing tells."""
    suffix, by_folder = path.suffix.lower(), _folder_host(path.absolute().parent)
    if _name_host(path) or (by_folder and suffix in by_folder.suffixes):
        return True
    if suffix in TOML:
        return "developer_instructions" in text
    if suffix in YAML and re.search(r"\b(?:backstory|agentId|agent_class):", text):
        return True
    pattern = r'"([\w$]+)"\s*:' if suffix in JSON else r"(?m)^([\w$]+)[ \t]*:"
    keys = dict.fromkeys(re.findall(pattern, text[:_SAMPLE]))
    if suffix in MARKDOWN:
        return _among_agents(path) or {"name", "description"} <= keys.keys()
    fit = native.fit_of_keys(keys)
    if fit is Fit.SURE or "agents" in keys or {"name", "skills"} <= keys.keys():
        return True
    if _among_agents(path) and (fit or not keys):
        return True
    return False if keys and not fit else None


def is_other_data(path: Path, text: str) -> bool:
    """Tell, without a full reading, that a file is no agent's. A long one must show that it is."""
    seems = seems_an_agent(path, text)
    if seems and len(text) > _SAMPLE // 8 and path.suffix.lower() in JSON:
        with suppress(ValueError, RecursionError):  # Only its outermost keys count.
            if isinstance(data := json.loads(text), dict):
                seems = seems_an_agent(path, json.dumps(dict.fromkeys(data)))
    return seems is False or (seems is None and len(text) > _SAMPLE)


def _among_agents(path: Path) -> bool:
    return path.absolute().parent.name.lower() == "agents"


def _name_host(path: Path) -> Host | None:
    name = path.name.lower()
    return next((h for h in HOSTS.values() if any(fnmatch(name, p) for p in h.file_names)), None)


@functools.lru_cache(maxsize=256)
def _folder_host(folder: Path) -> Host | None:
    """The host of the nearest folder that names one, within the repository or the home folder."""
    if folder == folder.parent or folder == Path("~").expanduser():
        return None
    name = folder.name.lower()
    if host := _BY_FOLDER.get((folder.parent.name.lower(), name)) or _BY_FOLDER.get((name,)):
        return host
    return None if (folder / ".git").exists() else _folder_host(folder.parent)
