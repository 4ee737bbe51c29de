# The kinds of value that hosts' tables name: the words that follow "must", and a schema of
# pydantic-core. A table's `schemas` adds its own.
be text: &text {type: str, strict: true}
be true or false: &flag {type: bool, strict: true}
be a number: {type: float, strict: true}
be a whole number: {type: int, strict: true}
be a whole number above 0: {type: float, strict: true, gt: 0, multiple_of: 1}
be a list: &list {type: list}
be a list of names: {type: list, items_schema: *text}
be a mapping: &mapping {type: dict}
be a table: *mapping
hold only texts: {type: dict, values_schema: *text}
