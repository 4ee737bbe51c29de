"""Rendering and start-up, each beside a peer or a floor."""

import sys
from pathlib import Path

import jinja2
from timing import machine, medians, process, report

import eidos

EXAMPLE = Path(__file__).parent.parent / "examples" / "team" / "release-reviewer.yaml"
EIDOS = Path(sys.executable).with_name("eidos")

TEMPLATE = """\
You are {{ agent.name }}.

## Role: {{ role.label }}

{{ role.description }}

## Capabilities

{% for one in agent.capabilities %}
- {{ one.name | replace("-", " ") | capitalize }}: {{ one.description }}
  - Input: {{ one.input_types | join(" and ") }}
  - Not for: {{ one.excluded_domains | join(" or ") }}
{% endfor %}

## Goals

{% for one in agent.goals %}
- {{ one.description }}
{% endfor %}

## Rules you must follow

{% for one in agent.constraints %}
- {{ one.description }}
{% endfor %}

## About you

- Version: {{ agent.version }}

## Current goal

{{ context.goal.description }}

Steps:

{% for step in context.goal.sub_goals %}
- {{ step }}
{% endfor %}

## Resources

{% for one in context.resources %}
- {{ one.label }} ({{ one.uri }})
{% endfor %}

## Situation

{{ context.situational_context }}"""


def warm_render() -> None:
    agent = eidos.load(EXAMPLE)
    role = eidos.VocabularyRegistry.builtin().term(agent.slot_vocabulary, agent.slot)
    template = jinja2.Template(TEMPLATE, trim_blocks=True)
    contexts = [
        eidos.AgentPromptContext()
        .with_goal(f"Review change {number}", sub_goals=["Run the tests", "Read the diff"])
        .with_resource(f"https://ci.example/{number}", label="CI run")
        .with_situation("Release day.")
        for number in range(1000)
    ]
    rivals = {
        "eidos.render": lambda: [eidos.render(agent, one).content for one in contexts],
        "compiled Jinja2 template": lambda: [
            template.render(agent=agent, role=role, context=one) for one in contexts
        ],
    }
    ours, theirs = (call() for call in rivals.values())
    assert ours == theirs, "The two must give the same text."
    times = medians(rivals, 31)
    ours, theirs = times.values()
    figures = {name: f"{seconds * 1000:.1f} µs" for name, seconds in times.items()}
    result = f"{theirs / ours:.2f} times as fast (target: over 1)"
    report("A known descriptor with another context", figures, result, ours < theirs)


def compare(title: str, commands: dict[str, list], rounds: int, most: float) -> None:
    times = medians({name: process(command) for name, command in commands.items()}, rounds)
    ours, theirs = times.values()
    figures = {name: f"{seconds * 1000:,.0f} ms" for name, seconds in times.items()}
    result = f"{ours / theirs:.2f} times as long (target: at most {most:.2f})"
    report(title, figures, result, ours / theirs <= most)


def first_render() -> None:
    ours = (
        "import eidos; agent = eidos.AgentDescriptor(name='R', capabilities=['triage']);"
        "eidos.render(agent, eidos.AgentPromptContext().with_goal('Review 42'))"
    )
    theirs = (
        "from langchain_core.prompts import ChatPromptTemplate as Template;"
        "Template.from_messages([('system', 'You are {name}. {goal}')])"
        ".invoke({'name': 'R', 'goal': 'Review 42'})"
    )
    commands = {
        "eidos": [sys.executable, "-c", ours],
        "langchain-core": [sys.executable, "-c", theirs],
    }
    compare("A process that imports and renders once", commands, 15, 1 / 3)


def command_line() -> None:
    floor = "import pydantic, yaml\nclass Agent(pydantic.BaseModel):\n    name: str"
    commands = {
        "eidos render": [EIDOS, "render", EXAMPLE],
        "import pydantic and yaml, define a model": [sys.executable, "-c", floor],
    }
    compare("The command as a whole process", commands, 15, 1.4)


if __name__ == "__main__":
    print(machine())
    warm_render()
    first_render()
    command_line()
