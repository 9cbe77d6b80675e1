import os
import secrets
from urllib.parse import urlsplit

import pytest

POSTGRES_VARIABLE = "MEMAUDIT_TEST_POSTGRES"


@pytest.fixture(scope="session")
def postgres_server():
    """A URL of a PostgreSQL with pgvector, as a user who may create databases."""
    if not (dsn := os.getenv(POSTGRES_VARIABLE)):
        pytest.skip(f"needs PostgreSQL with pgvector: set ${POSTGRES_VARIABLE} to its URL, as .ci/run does")
    return dsn


@pytest.fixture
def postgres(postgres_server):
    """The URL of an empty database of this test's own."""
    import psycopg

    name = f"memaudit_test_{secrets.token_hex(4)}"
    with psycopg.connect(postgres_server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        parts = urlsplit(postgres_server)
        yield f"{parts.scheme}://{parts.netloc}/{name}{'?' if parts.query else ''}{parts.query}"
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
