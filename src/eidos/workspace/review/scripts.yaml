# The ways in which a command, or code that it runs, names more code.
#
# in:    a pattern for the name of the file that is searched. The command itself is COMMAND.
# finds: a pattern whose last group holds names. A group before that is their package.
# files: where a name may lead: from the root, the document's folders, or the file that names it,
#        and from a folder that the text enters.
ways:
  a path in a command:
    in: 'COMMAND|package\.json|.*[mM]akefile|.*\.mk$'
    finds: '(?:\$[{(]?\w+[})]?\\?"?/)?([\w.-]+/[\w./-]+)'
    files: ["{name}"]
  a script:  # From each of its steps on, since a variable may stand for those before.
    in: ''
    finds: '(?<![\w.-])(?=((?:[\w.-]++/){0,9}(?:[\w.-]{1,100}\.(?:sh|bash|ps1|py|rb|pl|[mc]?[jt]s)\b|(?<=/)[\w-]++(?![./]))))'
    files: ["{name}"]
  an included makefile:
    in: '.*[mM]akefile|.*\.mk$'
    finds: '(?m)^[-s]?include (.+)'
    files: ["{name}"]

  a JavaScript module:
    in: ''
    finds: '\b(?:require|import|from)[\s(]{0,20}["''`](\.[\w./-]*?)(?:\.js)?["''`]'
    files: [
      "{name}", "{name}.js", "{name}.ts", "{name}.json", "{name}/index.js", "{name}/index.ts" ]
  python -m:
    in: ''
    finds: '\b(?:python[\d.]*|py|uv run)"?(?: -\w+)*? -m ?([\w.]+)'
    files: [
      "{module}.py", "{module}/__init__.py", "{module}/__main__.py", "{module}/../__init__.py",
      "src/{module}.py", "src/{module}/__init__.py", "src/{module}/__main__.py",
      "src/{module}/../__init__.py" ]
  an import:
    in: &python '.*\.py$|[^.]*$'
    finds: '(?m)^[ \t]*(?:import |from \.*+)((?<=import )[\w., ]+|[\w.]+)'
    files: &modules [
      "{module}.py", "{module}/__init__.py", "src/{module}.py", "src/{module}/__init__.py",
      "../{module}.py" ]
  a module from a package:
    in: *python
    finds: '(?m)^[ \t]*from \.*+([\w.]*) import (\([^()]*\)|.+)'
    files: *modules

# A line of comment names nothing that runs.
remark: '(?m)^[ \t]*(?:#|//|/?\* (?!\))).*'
cd: '\bcd +"?(?:\$\{?\w+\}?"?/)?([\w./-]+)'
# A script that an interpreter is given. It runs without the executable bit.
interpreted: '(?<![\w.-])(?:(?:ba|z)?sh|python[\d.]*|node|uv run)(?: -\S+)* (?:\S*/)?([\w.-]+)'

# A call of a runner, to the end of its line. `references/tasks.py` knows the files of each.
runners:
  npm: '\b(?:npm|pnpm|yarn|bun)\b(?![.-]).*'
  make: '(?:\$[({]?MAKE|\bg?make)\b(?![.-]| (?:sure|an?|the|it) ).*'
# A task's name. `lint` also names `prelint`, and `lint:*` names `lint:css`.
word: '(?:pre|post)*(\w[\w:*-]*)'
# In a Makefile: a line that does nothing, the start of a rule, and a rule or a variable. What has
# no name there holds for every target.
comment: '(?m)(?<!\\\n)^(?:#.*)?(?<!\\)\n'
target: '(?m)^(?=\w[^:=\n]*:(?!:?=))'
rule: '(?m)^((?!export|SHELL|\.DEFAULT)[\w.][^:=\n]*(?=[:=]))?(.+(?:\n\t.*)*)'
