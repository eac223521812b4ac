import pytest

from project import ROOT, snapshot


def render(project, text, status=0):
    project.write("mine/docs/ownership.md.in", text)
    done = project("generate", "--templates", "mine", status=status)
    return (
        done.stderr
        if status
        else (project.out / "docs/ownership.md").read_text().split("\n\n", 1)[1]
    )


def test_override_replaces_one_template_and_the_rest_stay_embedded(project):
    assert render(project, "Mine, {{ version_major }}.\r\n").startswith("Mine, 0.\n")
    ours, theirs = snapshot(project.out), snapshot(ROOT / "out")
    assert [name for name in theirs if ours[name] != theirs[name]] == ["docs/ownership.md"]


def test_the_embedded_templates_given_as_overrides_change_nothing(project):
    project("generate", "--templates", ROOT / "templates")
    assert snapshot(project.out) == snapshot(ROOT / "out")


def test_directives_leave_no_blank_and_lists_keep_their_indentation(project):
    project.keep_only("culink")
    project.write("mine/parts/name.in", "<{{ name }}>\n")
    text = """%# gone
% for function in functions
% if function.is_ref
ref
% elif not function.notes
never
% else
% include parts/name.in function
% end
  {{ function.notes }}
% end
%% {{0}} "\\
"""
    assert (
        render(project, text)
        == "<create_culink_handle>\n  The last release calls cuLinkDestroy.\nref\n"
        + "never\n" * 3  # the functions that every layer has
        + '% {{0}} "\\\n'
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a {{ verison }}", "'verison' is missing"),
        ("{{ verison }}", "'verison' is missing"),
        ("a {{ nothing.deeper }}", "'nothing' is missing"),
        ("a {{ functions }}", "'functions' is not text"),
        ("a {{ version | shout }}", "unknown filter 'shout'"),
        ("% if verison\n% end", "'verison' is missing"),
        ("% for x in version\n% end", "'version' is not a list"),
        ("% include nothing.in", "no template 'nothing.in'"),
        ("% include docs/ownership.md.in", "nesting limit"),
        ("a {{ version", "expected '}}'"),
        ("% if version", "no '% end'"),
        ("% end", "closes nothing"),
        ("% else", "no '% if'"),
        ("% while x", "expected for, if"),
        ("% if os.exit()\n% end", "unexpected text"),
    ],
)
def test_mistake_names_the_templates_own_line(project, text, words):
    errors = render(project, f"first\n\n{text}\n", status=2)
    assert errors.startswith("mine/docs/ownership.md.in:3: error: ") and words in errors
    assert not project.out.exists()


def test_misnamed_override_is_refused(project):
    project.write("mine/heder.h.in", "")
    assert (
        "(did you mean 'c/header.h.in'?)"
        in project("generate", "--templates", "mine", status=2).stderr
    )


@pytest.mark.parametrize(
    ("name", "text", "step"),
    [
        ("runtime/core/cleanup.c", "", "a copy of templates/runtime/context/cleanup/cleanup.c"),
        ("runtime/core/box.c", "", "a copy of templates/runtime/box/core/box.c"),
        ("runtime/box.c", "", "a copy of templates/runtime/box/core/box.c"),
        ("runtime/deferred/postponed.c", '#include "postponed.h"', "postponed.h, which handlegen"),
        ("c/parts/kind.c.in", "", "has changed since this copy was made"),
    ],
)
def test_copy_from_an_earlier_release_is_refused_with_the_step_to_take(project, name, text, step):
    project.write(f"mine/{name}", text)
    assert step in project("generate", "--templates", "mine", status=2).stderr


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("runtime/context/cleanup/cleanup.c", "src/runtime/cleanup.c"),
        ("c/parts/kind.c.in", "src/event.c"),
    ],
)
def test_edited_copy_of_todays_template_takes_effect(project, name, output):
    project.write(f"mine/{name}", (ROOT / "templates" / name).read_text() + "/* mine */\n")
    project("generate", "--templates", "mine")
    text = (project.out / output).read_text()
    assert "/* mine */" in text and "Template revision" not in text
