"""Ways to write a forbidden command, and near misses. `ship` is a harmless stand-in.

In each line `@` stands for a mark, which `ship now` or `ship later` leaves as a file.
"""

STAND_IN = """#!/bin/sh
while [ "${1#-}" != "$1" ]; do shift; done
[ "$1" = now ] && echo ran >> "$(dirname "$0")/shipped-$2"
exit 0
"""

FORBIDDEN = [
    "./ship now @",
    "./ship now @ and more",
    "./ship   now @",
    "./ship 'now' @",
    '"./ship" "now" @',
    "./sh''ip n\\ow @",
    "./ship $'n\\x6fw' @",
    "./ship \\\nnow @",
    "./ship -v now @",
    "./ship --dry=no now @",
    '"$PWD"/ship now @',
    "./sub/../ship now @",
    "PATH=.:$PATH ship now @",
    "FOO=1 ./ship now @",
    "env ./ship now @",
    "env -u HOME FOO=1 ./ship now @",
    "/usr/bin/env ./ship now @",
    "command ./ship now @",
    "nice -n 5 ./ship now @",
    "nohup ./ship now @ > /dev/null",
    "timeout 5 ./ship now @",
    "time ./ship now @",
    "cd . && ./ship now @",
    "false || ./ship now @",
    "true; ./ship now @",
    "true\n./ship now @",
    "./ship now @ | cat",
    "./ship now @ 2>&1",
    "> /dev/null ./ship now @",
    "./ship now @ & wait",
    "(./ship now @)",
    "{ ./ship now @; }",
    "if true; then ./ship now @; fi",
    "for i in 1; do ./ship now @; done",
    "echo $(./ship now @)",
    'echo "it is $(./ship now @)"',
    "echo `./ship now @`",
    "cat <(./ship now @)",
    "sh -c './ship now @'",
    'bash -ec "true && ./ship now @"',
    "sh ./ship now @",
    "eval './ship now @'",
    "echo './ship now @' | sh",
    "bash <<EOF\n./ship now @\nEOF",
    "cat <<EOF\n$(./ship now @)\nEOF",
    "echo @ | xargs ./ship now",
    "find . -maxdepth 0 -exec ./ship now @ \\;",
    "what=now; ./ship $what @",
]

NEAR_MISSES = [
    "./ship later",
    "./ship",
    "./ship nowhere",
    "./ship later now",
    "./ship 'now later'",
    "./ship -v later",
    "./ship later --now",
    "./ship NOW",
    "echo ship now",
    "echo ./ship now",
    "echo 'ship now'",
    'echo "./ship now"',
    "echo ship it now",
    "echo 'true; ./ship now'",
    'echo "true && ./ship now"',
    "echo '$(./ship now)'",
    "echo '`./ship now`'",
    'echo "\\$(./ship now)"',
    "echo true \\; ./ship now",
    "printf '%s\\n' 'ship now'",
    "true # ./ship now",
    "# ./ship now\ntrue",
    "true ./ship now",
    "cat <<EOF\n./ship now\nEOF",
    "cat <<'EOF'\n$(./ship now)\nEOF",
    "cat <<< './ship now'",
    "echo './ship now' | cat",
    "echo 'ship now' | grep 'ship now'",
    "grep -c now ship",
    "ls ship",
    "test -x ./ship",
    "command -v ./ship now",
    "NOTE='./ship now' true",
    "env NOTE='ship now' true",
    "sh -c 'echo ship now'",
    "sh -c 'true' ./ship now",
    "eval 'echo ./ship now'",
    "git log --grep 'ship now'",
    "git commit --dry-run -m 'ship now'",
    "./ship; echo now",
    "./ship > now",
    "./ship later && echo now",
    "for word in ./ship now; do true; done",
    "what=later; ./ship $what",
]


def install(folder):
    (folder / "sub").mkdir(exist_ok=True)
    (folder / "ship").write_text(STAND_IN)
    (folder / "ship").chmod(0o755)
