import pytest
from click.shell_completion import ShellComplete

from memaudit.tui.cli import cli


def offered(line):
    *words, typed = line.split(" ")
    return [
        item.value if item.type == "plain" else item.type
        for item in ShellComplete(cli, {}, "memaudit", "").get_completions(words, typed)
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("che", ["check", "checkpoint"]),
        ("~/.open", ["file"]),
        ("--vers", ["--version"]),
        ("check --format s", ["sarif"]),
        ("check --select su", ["superseded"]),
        ("check --ignore du", ["duplicate"]),
        ("check --select echo,su", ["echo,superseded"]),
        ("dismiss --rule du", ["duplicate"]),
        ("report ./mine", ["file"]),
        ("verify --against ", ["file"]),
        ("report orph", ["orphans"]),
        ("trace x -w ", ["file"]),
    ],
)
def test_the_shell_completes_commands_options_names_and_paths(line, expected):
    assert offered(line) == expected
