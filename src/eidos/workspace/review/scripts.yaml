# The ways in which a command, or code that it runs, names more code.
#
# in:    a pattern for the name of the file that is searched. The command itself is COMMAND.
# finds: a pattern whose last group holds names. A group before that is their package.
# files: where a name may lead: from the root, the document's folders, or the file that names it.
# part:  a pattern for what runs of such a file.
a path in a command:
  in: 'COMMAND|package\.json|.*[mM]akefile|.*\.mk$'
  finds: '(?:\$[{(]?\w+[})]?\\?"?/)?([\w.-]+/[\w./-]+|[\w.-]+\.(?:sh|bash|ps1|py|rb|pl|[mc]?js|ts))'
  files: ["{name}"]
  part: &whole '(?s).+'
a script beside a script:
  in: '(?!COMMAND)'
  finds: '(?<![\w.-])(?=((?:\w+/)?\w[\w.-]{0,100}\.(?:sh|bash|ps1|py|rb|pl|[mc]?js|ts))\b)'
  files: ["{here}/{name}"]
  part: *whole

python -m:
  in: ''
  finds: '\b(?:python[\d.]*|py|uv run)"?(?: -\w+)*? -m ?([\w.]+)'
  files: [
    "{module}.py", "{module}/__init__.py", "{module}/__main__.py", "{module}/../__init__.py",
    "src/{module}.py", "src/{module}/__init__.py", "src/{module}/__main__.py",
    "src/{module}/../__init__.py" ]
  part: *whole
an import:
  in: &python '.*\.py$|[^.]*$'
  finds: '(?m)^[ \t]*(?:import |from \.*+)((?<=import )[\w., ]+|[\w.]+)'
  files: &modules [
    "./{module}.py", "./{module}/__init__.py", "src/{module}.py", "src/{module}/__init__.py",
    "{here}/../{module}.py" ]
  part: *whole
a module from a package:
  in: *python
  finds: '(?m)^[ \t]*from \.*+([\w.]*) import (\([^()]*\)|.+)'
  files: *modules
  part: *whole

a package's script:
  in: ''
  finds: '\b(?:npm|pnpm|yarn|bun)(?: +(?:run(?:-script)?(?= )|-[\w=-]+))* +([\w:.-]+)'
  files: package.json
  part: '"(?:pre|post)?NAME"\s*:\s*"(?:[^"\\]|\\.)*"'

make:
  in: ''
  finds: '(?:\bmake|\$[({]MAKE[)}]) +(?!(?:sure|an?|the|it) )([\w =./-]+)'
  files: &makefiles GNUmakefile Makefile makefile
  # A target's rule or a variable's value, and with it what Make does for every target.
  part: &rule '(?m)^(?:(?:[\w./ -]* )?NAME(?: [\w./ -]*)?(?:[?+!]?=|:)|-?include |\.?SHELL)(?:.*\\\n)*.*(?:\n+(?:[\t#]|if|else|endif).*)*'
make with no target:
  in: 'COMMAND|package\.json|.*\.(?:ba)?sh$'
  finds: '(?m)\b(make)(?: +-[\w-]+)* *(?:$|[;&|>"])'
  files: *makefiles
  part: *whole
a prerequisite:
  in: &makefile '.*[mM]akefile|.*\.mk$'
  finds: '(?m)^[\w./ -]+:(?!=)(.*)'
  files: *makefiles
  part: *rule
a variable:
  in: *makefile
  finds: '\$[({](\w+)'
  files: *makefiles
  part: *rule
an included makefile:
  in: *makefile
  finds: '(?m)^-?include (.+)'
  files: ["{name}"]
  part: *whole
