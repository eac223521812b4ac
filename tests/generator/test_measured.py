"""The catalogue and the libraries' families state what a GPU was measured to do."""

import re

import pytest

from project import LIBRARIES, ROOT

MEASURED = [line.split("\t") for line in (ROOT / "catalogue/measured.tsv").read_text().splitlines()]

# Goes before a file of resources, and gives every fact of each the value ANSWER.
RESTATE = """
local declare = resource
local function resource(name)
  return function(facts)
    facts.reason, facts.lives_in_context, facts.ends_with_context = "A test.", false, not ANSWER
    for i = 1, #(facts.made_by or {}) do
      local call = facts.made_by[i]
      call.needs_context, call.made_twice = ANSWER, ANSWER and "same" or "new"
      call.in_context, call.parents = false, nil
    end
    for i = 1, #(facts.ended_by or {}) do
      local call = facts.ended_by[i]
      call.needs_context, call.breaks_capture = ANSWER, ANSWER
      call.running_work = ANSWER and "waits" or "spares"
    end
    declare(name)(facts)
  end
end
"""


def start(project):
    project.start_anew("--lean", "--only", ",".join([*LIBRARIES, "nvjitlink", "nvrtc", "nvvm"]))


def stated(project):
    project("generate")
    lines = (project.out / "tests/device/stated.tsv").read_text().splitlines()
    return {tuple(row[:3]): row[3] for row in (line.split("\t") for line in lines) if row[3:]}


def test_every_measured_fact_is_stated_as_measured(project):
    start(project)
    facts = stated(project)
    assert len(MEASURED) > 250 and all(len(row) == 6 for row in MEASURED)
    assert [row for row in MEASURED if facts.get(tuple(row[:3])) != row[3]] == []


@pytest.mark.parametrize("answer", ["true", "false"])
def test_each_fact_that_is_flipped_contradicts_its_row(project, answer):
    start(project)
    project.write("spec/layer.lua", 'layer { format = 3, layout = "lean" }')
    compilers = ROOT.glob("spec/nv*.lua")
    for path in [*ROOT.glob("catalogue/resources/*"), *ROOT.glob("libraries/*"), *compilers]:
        kept = re.findall(r"^(?:api|resource) .*?^}$", path.read_text(), re.M | re.S)
        text = RESTATE.replace("ANSWER", answer) + "\n".join(kept)
        project.write(f"spec/{path.parent.name}_{path.stem.replace('.', '_')}.lua", text)
    facts = stated(project)
    assert [row for row in MEASURED if facts[tuple(row[:3])] != answer] == []
