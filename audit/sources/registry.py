"""The installed readers, and the reading of one file by whichever claims it."""

import json
from dataclasses import dataclass
from importlib.metadata import entry_points

from ..language.standing import is_standing
from .contract import Reader, Reading, SourceFile
from .decoding import UnreadableError

ENTRY_POINT_GROUP = "memaudit.readers"
# A file of these kinds that no reader knows may well be memory, so leaving it out is reported as a problem.
SUSPECT_SUFFIXES = frozenset({".jsonl", ".ndjson"})


@dataclass
class Readers:
    readers: list[Reader]
    failures: list[str]

    @classmethod
    def installed(cls) -> "Readers":
        readers: list[Reader] = []
        failures: list[str] = []
        for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
            try:
                readers.append(entry.load())
            except Exception as error:  # a plugin can raise anything, and must not stop the other readers
                failures.append(f"The reader {entry.name} could not be loaded: {error}")
        return cls(sorted(readers, key=lambda reader: reader.fallback), failures)

    def read(self, file: SourceFile) -> tuple[str, Reading]:
        """The file's format, which is empty if no reader knows it, and its content."""
        reading, name = Reading(), ""
        try:
            if reader := next((reader for reader in self.readers if reader.claims(file)), None):
                name = reader.name
                reader.read(file, reading)
            elif SUSPECT_SUFFIXES & set(file.location.suffixes) and file.head.strip():
                reading.skip(0, "no reader knows this format")
        except json.JSONDecodeError as error:
            reading.skip(error.lineno, f"not valid JSON ({error.msg})")
        except OSError as error:
            reading.skip(0, f"cannot be read ({error.strerror or error})")
        except UnreadableError as error:
            reading.skip(0, str(error))
        except Exception as error:  # one file must never cost the whole scan
            reading.skip(0, f"the reader failed ({type(error).__name__}: {error})")
        for item in (*reading.turns, *reading.memories):
            item.path, item.scope = file.path, item.scope or file.role.scope
        for memory in reading.memories:
            memory.standing = is_standing(memory)
        return name, reading
