import pytest

from memaudit.audit import SettingsError
from memaudit.audit.settings import load_settings
from support import write

KEY = "sk-pasted-by-mistake"


@pytest.mark.parametrize(
    "table",
    [
        '[judge]\nurl = "http://localhost:1"\nkey_variable',
        '[[observer.models]]\nurl = "http://localhost:1"\nkey_variable',
        '[[stores]]\nreader = "mem0"\ndsn_variable',
        "[alerts]\nurl_variable",
    ],
)
def test_a_key_in_the_place_of_its_variable_is_refused_and_not_repeated(tmp_path, table):
    with pytest.raises(SettingsError, match="_variable takes the name of an environment variable") as refusal:
        load_settings(write(tmp_path / "a.toml", f'{table} = "{KEY}"'))
    assert KEY not in str(refusal.value)


def test_settings_that_windows_powershell_wrote_are_read(tmp_path):
    assert load_settings(write(tmp_path / "a.toml", 'owners = ["Inês"]\r\n'.encode("utf-16"))).owners == ("Inês",)


def test_endless_nesting_is_an_error_that_names_the_file(tmp_path):
    with pytest.raises(SettingsError, match=r"a\.toml"):
        load_settings(write(tmp_path / "a.toml", "owners = " + "[" * 5000))
